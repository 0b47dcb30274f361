// Every value that the guard has met, in files or in output, for as long as its agent runs. None of it is stored.
import { sameJson } from '../core/json';
import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { createMasker, type Masker } from '../mask/masker';
import type { View } from '../sources/sources';

const namesIn = ({ secretNames, publicNames }: Hints): unknown => [secretNames, publicNames];

/** One log can hold thousands of tokens. The masker limits what it keeps of those, and so does this. */
const MOST_SHOWN = 2000;

export class AgentMemory {
  readonly #secrets = new Map<string, Secret>();
  /** For each mask that went to the model, the values that it stood for. */
  readonly #shown = new Map<string, Secret[]>();
  readonly #viewsTaken = new WeakSet<View>();
  #current: { masker: Masker; hints: Hints; isProtected: (path: string) => boolean } | undefined;

  add(secrets: readonly Secret[]): void {
    const fresh = secrets.filter(({ value }) => !this.#secrets.has(value));
    for (const secret of fresh) this.#secrets.set(secret.value, secret);
    if (fresh.length > 0) this.#current?.masker.add(fresh);
  }

  /** These were masked, so the model may hand their masks back. */
  addShown(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      const earlier = this.#shown.get(secret.name) ?? [];
      if (!earlier.some(({ value }) => value === secret.value)) this.#shown.set(secret.name, [...earlier, secret]);
    }
    for (const name of this.#shown.keys()) {
      if (this.#shown.size <= MOST_SHOWN) break;
      this.#shown.delete(name);
    }
  }

  /** The value behind a mask that went to the model. Undefined if it stood for none, or for several. */
  valueBehind(maskName: string): string | undefined {
    const [secret, other] = this.#shown.get(maskName) ?? [];
    return other ? undefined : secret?.value;
  }

  isRealMask(name: string): boolean {
    return this.#shown.has(name) || Boolean(this.#current?.masker.secretsNamed(name).length);
  }

  /** Takes the view's values in, and gives a masker for all that is remembered. */
  maskerFor(view: View, isProtected: (path: string) => boolean): Masker {
    const { hints } = view;
    if (this.#current && this.#viewsTaken.has(view) && this.#current.hints === hints) return this.#current.masker;
    this.#viewsTaken.add(view);
    this.add(view.secrets);
    const kept = this.#current?.isProtected === isProtected && sameJson(namesIn(this.#current.hints), namesIn(hints));
    // What was shown comes first, so that it keeps the name by which the model knows it.
    const everything = (): Secret[] => [...[...this.#shown.values()].flat(), ...this.#secrets.values()];
    const masker = (kept && this.#current?.masker) || createMasker(everything(), isProtected, hints);
    masker.detectWith(isProtected, hints);
    this.#current = { masker, hints, isProtected };
    return masker;
  }
}
