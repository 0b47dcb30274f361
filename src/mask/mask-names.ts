// The name that stands in a mask. Nothing in it comes from the value.
import { UNNAMED } from '../detect/classify';

/** Gives names such as `password-4821`. The number is random, so two processes seldom give one name to two values. */
export class NumberedNames {
  readonly #taken = new Set<string>();

  next(label: string, value: string): string {
    for (let attempt = 0; ; attempt++) {
      // Four digits, and more once those run short.
      const least = 1000 * 10 ** Math.floor(attempt / 4);
      const number = String(least + Math.floor(Math.random() * 9 * least));
      const name = `${label || UNNAMED}-${number}`;
      if (this.#taken.has(name) || value.includes(number)) continue;
      this.#taken.add(name);
      return name;
    }
  }

  release(name: string): void {
    this.#taken.delete(name);
  }
}
