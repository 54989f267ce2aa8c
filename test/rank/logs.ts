import { reduce } from "../../src/mod.ts";

export const POINTER = "cartoon logs 1";

export const times = (count, line) => Array.from({ length: count }, (_, index) => line(index));

export const clock = (n) => new Date(1.8e12 + 1000 * n).toISOString();

/** A word that no other number gives, so that lines made of them are no near-duplicates. */
export const word = (n) =>
  [...(n * 7919 + 1e5).toString(20)].map((digit) => "bcdfghklmnprstvwaeio"[parseInt(digit, 20)]).join("");

export const distinct = (count, from = 0) =>
  times(count, (n) => `${word(from + n)} ${word(from + n + 1e6)} ${word(from + n + 2e6)}`);

/** What cartoon shows of these lines. */
export async function shown(lines, settings) {
  return (await reduce({ text: `${lines.join("\n")}\n`, pointer: POINTER, ...settings })).text;
}

export const aggressive = (lines, settings) => shown(lines, { level: "aggressive", ...settings });

/** Puts the lines that each gap names back in its place. */
export function refill(text, lines) {
  return text.split("\n").slice(0, -2).flatMap((line) => {
    const [, first, last] = /^… .*\(--lines (\d+)-(\d+)\)$/.exec(line) ?? [];
    return first ? lines.slice(first - 1, Number(last)) : line;
  });
}
