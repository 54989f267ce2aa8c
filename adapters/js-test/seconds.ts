const UNITS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };

/** Reads the duration at the start of a text: `45ms`, `2.5 s`, `1m3s`. */
export function parseSeconds(text: string): number {
  let seconds = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+) ?(ms|[smh])/gy)) seconds += Number(amount) * UNITS[unit];
  return seconds;
}
