import { wordsOf } from "../names.ts";
import type { Tool } from "../types.ts";

/** How much more a word counts in a tool's name than in its description. */
const NAME_WEIGHT = 3;

/** A word without its commonest endings, so that `entities` finds `entity`. */
function stem(word: string): string {
  return word.length > 3 ? word.replace(/(?:ies|ing|ed|es|[esy])$/, "") : word;
}

/** The tools that match any of the words, best first: a rare word counts for more, and so does one in the name. */
export function searchTools<T extends { server: string; item: Tool }>(listed: readonly T[], query: string): T[] {
  const texts = listed.map(({ server, item: tool }) => ({
    name: wordsOf(tool.name),
    about: wordsOf(`${server} ${tool.title ?? ""} ${tool.description ?? ""}`),
  }));
  const scores = listed.map(() => 0);
  for (const wanted of new Set(wordsOf(query).map(stem))) {
    const matches = (word: string) =>
      /^\w/.test(wanted)
        ? stem(word) === wanted || (wanted.length > 2 && word.startsWith(wanted))
        : word.includes(wanted);
    const weights = texts.map(({ name, about }) => name.some(matches) ? NAME_WEIGHT : Number(about.some(matches)));
    const rarity = Math.log(1 + listed.length / (weights.filter(Boolean).length || 1));
    weights.forEach((weight, index) => scores[index] += weight * rarity);
  }
  return [...scores.keys()].filter((index) => scores[index] > 0)
    .sort((a, b) => scores[b] - scores[a] || texts[a].name.length - texts[b].name.length)
    .map((index) => listed[index]);
}
