/** Shrinking sorts the sample, so it waits until the sample costs this many times its budget. */
const OVERDRAFT = 1.5;

/** An item of a sample, and how many items it stands for. */
export interface Drawn<Item> {
  item: Item;
  weight: number;
}

/**
 * Keeps all items while their costs fit a budget, and beyond that a random choice that does. This is priority sampling:
 * a costlier item is likelier to stay, and weighting by the inverse of that chance leaves every sum unbiased. The chance
 * grows with the cost's square root, so that the budget is not spent on a few large items.
 */
export class Sample<Item> {
  readonly #budget: number;
  #kept: { item: Item; cost: number; priority: number }[] = [];
  #keptCost = 0;
  /** The highest priority that was turned away. */
  #threshold = 0;

  constructor(budget: number) {
    this.#budget = budget;
  }

  /** `random` lies between 0 and 1. */
  add(item: Item, cost: number, random: number): void {
    const priority = Math.sqrt(cost) / random;
    if (priority <= this.#threshold) return;
    this.#kept.push({ item, cost, priority });
    this.#keptCost += cost;
    if (this.#keptCost > OVERDRAFT * this.#budget) this.#shrink();
  }

  draw(): Drawn<Item>[] {
    if (this.#keptCost > this.#budget) this.#shrink();
    return this.#kept.map(({ item, cost }) => ({ item, weight: Math.max(1, this.#threshold / Math.sqrt(cost)) }));
  }

  #shrink(): void {
    this.#kept.sort((a, b) => b.priority - a.priority);
    while (this.#keptCost > this.#budget) {
      const { cost, priority } = this.#kept.pop()!;
      this.#keptCost -= cost;
      this.#threshold = priority;
    }
  }
}
