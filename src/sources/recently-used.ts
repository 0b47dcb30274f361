/** Holds a limited number of things, and drops the one that was asked for longest ago. */
export class RecentlyUsed<T> {
  /** Oldest first. */
  readonly #items = new Map<string, T>();

  constructor(
    private readonly capacity: number,
    private readonly onDrop: (item: T) => void,
  ) {}

  values(): T[] {
    return [...this.#items.values()];
  }

  getOrCreate(key: string, create: () => T): T {
    const item = this.#items.get(key) ?? create();
    this.#items.delete(key);
    this.#items.set(key, item);
    this.#shrinkTo(this.capacity);
    return item;
  }

  clear(): void {
    this.#shrinkTo(0);
  }

  #shrinkTo(size: number): void {
    for (const [key, item] of this.#items) {
      if (this.#items.size <= size) return;
      this.#items.delete(key);
      this.onDrop(item);
    }
  }
}
