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
  #unindexed: Secret[] = [];
  /** It starts at random, so that two processes seldom give one name to two values. */
  #lastNumber = 1000 + Math.floor(Math.random() * 8000);
  /** Names that were seen to hold no known value. A new value voids that. */
  readonly #safeNames = new Set<string>();
  holdsWeakValues = false;

  get(value: string): Secret | undefined {
    return this.#byValue.get(value);
  }

  secretsNamed(name: string): Secret[] {
    return [...this.#byValue.values()].filter((secret) => secret.name === name);
  }

  /** The number is never one that the value holds, so that a mask shows no part of it. */
  #withNumber({ name, value, kind }: Secret): Secret {
    do this.#lastNumber++;
    while (value.includes(String(this.#lastNumber)));
    return { name: `${name}-${this.#lastNumber}`, value, kind };
  }

  #keep(secret: Secret): void {
    this.#byValue.set(secret.value, secret);
    this.#unindexed.push(secret);
    this.holdsWeakValues ||= secret.kind === 'weak';
    this.#safeNames.clear();
  }

  /** Values from files and the environment are never forgotten. */
  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      const known = this.#byValue.get(secret.value);
      if (known) this.#confirm(known, secret);
      else if (secret.value) this.#keep(this.#withMaskName(secret));
    }
  }

  /** A value that is given again keeps its name, and takes the stronger of its two kinds. */
  #confirm(known: Secret, given: Secret): void {
    // Under the name of its own mask, a found value has only come back from a caller, and may still be forgotten.
    if (known.name !== given.name && this.#found.delete(known.value)) this.#foundLength -= known.value.length;
    if (STRENGTH[given.kind] > STRENGTH[known.kind]) this.#keep({ ...known, kind: given.kind });
  }

  #withMaskName(secret: Secret): Secret {
    const name = maskName(secret.name);
    if (name === UNNAMED) return this.#withNumber({ ...secret, name });
    return name === secret.name ? secret : { ...secret, name };
  }

  /** A part or another spelling of a known value is no new one. */
  #isKnown({ value }: Secret): boolean {
    return this.#byValue.has(value) || this.finder.find(value).some(({ start, end }) => end - start === value.length);
  }

  /** Learns the values that were found in a text. Those that do not fit are sought in that text only, and returned. */
  learn(secrets: readonly Secret[], text: string): Occurrence[] {
    const unremembered: Secret[] = [];
    let length = 0;
    for (const { name, value, kind } of secrets.filter((secret) => !this.#isKnown(secret))) {
      length += value.length;
      if (length > FOUND_BUDGET / 2) {
        unremembered.push(this.#withNumber({ name: maskName(name), value, kind }));
        continue;
      }
      const secret = this.#withNumber({ name: detachedCopy(maskName(name)), value: detachedCopy(value), kind });
      this.#keep(secret);
      this.#found.add(secret.value);
      this.#foundLength += value.length;
    }
    if (unremembered.length === 0) return [];
    const finder = new ValueFinder();
    finder.add(unremembered, plainFormsOf);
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
    this.#unindexed = [...this.#byValue.values()];
  }

  get finder(): ValueFinder {
    if (this.#unindexed.length > 0) this.#finder.add(this.#unindexed.splice(0), formsOf);
    return this.#finder;
  }

  /** The secret under the name that its mask shows. A name that holds a known value gives way to a number. */
  withSafeName(found: Secret): Secret {
    const known = this.#byValue.get(found.value);
    const secret = known ?? found;
    const label = secret.name.replace(/-\d+$/, '');
    if (this.#safeNames.has(label) || label === UNNAMED) return secret;
    if (this.finder.find(label).length === 0) {
      this.#safeNames.add(label);
      return secret;
    }
    const renamed = this.#withNumber({ ...secret, name: UNNAMED });
    if (known) this.#byValue.set(known.value, renamed);
    return renamed;
  }
}
