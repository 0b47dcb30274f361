// Every value that the guard has met, in files or in output, for as long as its agent runs. None of it is stored.
import { sameJson } from '../core/json';
import type { Secret } from '../detect/classify';
import type { Hints } from '../detect/hints';
import { createMasker, type Masker } from '../mask/masker';
import type { View } from '../sources/sources';

const namesIn = ({ secretNames, publicNames }: Hints): unknown => [secretNames, publicNames];

export class Memory {
  readonly #secrets = new Map<string, Secret>();
  /** For each mask that went to the model, the values that it stood for. */
  readonly #shown = new Map<string, Set<string>>();
  readonly #viewsTaken = new WeakSet<View>();
  #current: { masker: Masker; hints: Hints; isProtected: (path: string) => boolean } | undefined;

  add(secrets: readonly Secret[]): void {
    const fresh = secrets.filter(({ value }) => !this.#secrets.has(value));
    for (const secret of fresh) this.#secrets.set(secret.value, secret);
    if (fresh.length > 0) this.#current?.masker.add(fresh);
  }

  /** These were masked, so the model may hand their masks back. */
  addShown(secrets: readonly Secret[]): void {
    this.add(secrets);
    for (const secret of secrets) {
      // The masker gives an unnamed value its name, which has to outlast that masker.
      this.#secrets.set(secret.value, secret);
      this.#shown.set(secret.name, (this.#shown.get(secret.name) ?? new Set()).add(secret.value));
    }
  }

  /** The value behind a mask that went to the model. Undefined if it stood for none, or for several. */
  valueBehind(maskName: string): string | undefined {
    const [value, other] = this.#shown.get(maskName) ?? [];
    return other === undefined ? value : undefined;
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
    const masker = (kept && this.#current?.masker) || createMasker([...this.#secrets.values()], isProtected, hints);
    this.#current = { masker, hints, isProtected };
    return masker;
  }
}
