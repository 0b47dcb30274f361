// The values that a masker knows, and the name of each one's mask.
import { maskName } from '../detect/safe-names';
import { detachedCopy, type Secret, UNNAMED } from '../detect/secret';
import { formsOf, plainFormsOf } from './forms';
import { type Occurrence, ValueFinder } from './value-finder';

/** Of the values found in output, this many characters are remembered: some 750 keys. More would swell a guard past 100 MB. */
const FOUND_BUDGET = 30_000;

const STRENGTH = { weak: 0, whole: 1, random: 2 };

export class Memory {
  readonly #byValue = new Map<string, Secret>();
  /** The values found in output, oldest first. */
  readonly #found = new Set<string>();
  #foundLength = 0;
  #finder = new ValueFinder();
  /** Indexed at the first search, which many maskers never come to. */
  #pending: Secret[] = [];
  /** It starts at random, so that two processes seldom give one name to two values. */
  #lastNumber = 1000 + Math.floor(Math.random() * 8000);
  readonly #checkedNames = new Set<string>();
  holdsWeakValues = false;

  get(value: string): Secret | undefined {
    return this.#byValue.get(value);
  }

  secretsNamed(name: string): Secret[] {
    return [...this.#byValue.values()].filter((secret) => secret.name === name);
  }

  #numbered({ name, value, kind }: Secret): Secret {
    do this.#lastNumber++;
    while (value.includes(String(this.#lastNumber)));
    return { name: `${name}-${this.#lastNumber}`, value, kind };
  }

  #keep(secret: Secret): void {
    this.#byValue.set(secret.value, secret);
    this.#pending.push(secret);
    this.holdsWeakValues ||= secret.kind === 'weak';
    this.#checkedNames.clear();
  }

  /** Values from files and the environment are never forgotten. */
  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      const known = this.#byValue.get(secret.value);
      if (known) {
        if (known.name !== secret.name && this.#found.delete(secret.value)) this.#foundLength -= secret.value.length;
        if (STRENGTH[secret.kind] > STRENGTH[known.kind]) this.#keep({ ...known, kind: secret.kind });
      } else if (secret.value) {
        const name = maskName(secret.name);
        if (name === UNNAMED) this.#keep(this.#numbered({ ...secret, name }));
        else this.#keep(name === secret.name ? secret : { ...secret, name });
      }
    }
  }

  /** A part or another spelling of a known value is no new one. */
  #isKnown({ value }: Secret): boolean {
    return this.#byValue.has(value) || this.finder.find(value).some(({ start, end }) => end - start === value.length);
  }

  /** Learns the values that were found in a text. Those that do not fit are sought in that text only. */
  learn(secrets: readonly Secret[], text: string): Occurrence[] {
    const overflow: Secret[] = [];
    let length = 0;
    for (const { name, value, kind } of secrets.filter((secret) => !this.#isKnown(secret))) {
      length += value.length;
      if (length > FOUND_BUDGET / 2) {
        overflow.push(this.#numbered({ name: maskName(name), value, kind }));
        continue;
      }
      const secret = this.#numbered({ name: detachedCopy(maskName(name)), value: detachedCopy(value), kind });
      this.#keep(secret);
      this.#found.add(secret.value);
      this.#foundLength += value.length;
    }
    if (overflow.length === 0) return [];
    const finder = new ValueFinder();
    finder.add(overflow, plainFormsOf);
    return finder.find(text);
  }

  /** Between two texts, forgets the oldest found values if there are too many. */
  forgetOldestFoundValues(): void {
    if (this.#foundLength <= FOUND_BUDGET) return;
    for (const value of this.#found) {
      if (this.#foundLength <= FOUND_BUDGET / 2) break;
      this.#found.delete(value);
      this.#byValue.delete(value);
      this.#foundLength -= value.length;
    }
    this.#finder = new ValueFinder();
    this.#pending = [...this.#byValue.values()];
  }

  get finder(): ValueFinder {
    if (this.#pending.length > 0) this.#finder.add(this.#pending.splice(0), formsOf);
    return this.#finder;
  }

  /** The secret under the name that its mask shows. A name that holds a known value gives way to a number. */
  withSafeName(sighted: Secret): Secret {
    const known = this.#byValue.get(sighted.value);
    const secret = known ?? sighted;
    const label = secret.name.replace(/-\d+$/, '');
    if (this.#checkedNames.has(label) || label === UNNAMED) return secret;
    if (this.finder.find(label).length === 0) {
      this.#checkedNames.add(label);
      return secret;
    }
    const renamed = this.#numbered({ ...secret, name: UNNAMED });
    if (known) this.#byValue.set(known.value, renamed);
    return renamed;
  }
}
