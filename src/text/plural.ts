/** `1 line`, `2 lines`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a, b and 3 more`, for some names of `total`. */
export function someOf(names: readonly string[], total: number): string {
  return names.join(", ") + (total > names.length ? ` and ${total - names.length} more` : "");
}
