import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stripEscapes } from "../src/lines/clean-line.ts";

/** A failed CI job's log, from LogDx-CI or LogChunks. */
export interface LabelledLog {
  set: "logdx" | "logchunks";
  path: string;
  /** What says why it failed. Each label is a list of spellings, any of which will do. */
  labels: string[][];
  /** It is of every third project of LogChunks, which the rules were not tuned on. */
  heldBack: boolean;
}

interface Signal {
  importance: string;
  value?: string;
  file?: string;
  aliases?: string[];
}

function wordsOf(text: string): Set<string> {
  return new Set(stripEscapes(text).match(/[A-Za-z\d]{2,}/g));
}

/** A label is kept where the output has 90% of its distinct words. */
function keptLabels(labels: string[][], output: string): string[][] {
  const present = wordsOf(output);
  return labels.filter((spellings) =>
    spellings.map((spelling) => [...wordsOf(spelling)]).some((words) =>
      words.length > 0 && words.filter((word) => present.has(word)).length >= 0.9 * words.length
    )
  );
}

export function recallOf(labels: string[][], output: string): number {
  return keptLabels(labels, output).length / labels.length;
}

/** The logs of both sets, with those labels that the whole log keeps. */
export function readLabelledLogs(folder: string): LabelledLog[] {
  const json = (...path: string[]) => JSON.parse(readFileSync(join(folder, ...path), "utf8"));
  const logs = readdirSync(join(folder, "logdx")).map((name): LabelledLog => {
    const signals: Signal[] = json("logdx", name, "ground_truth.json").required_signals;
    const labels = signals.filter(({ importance }) => importance === "critical")
      .map(({ value, file, aliases = [] }) => [value ?? file ?? "", ...aliases].map(String));
    return { set: "logdx", path: resolve(folder, "logdx", name, "raw.log"), labels, heldBack: false };
  });
  const passages = Object.entries<string>(json("logchunks", "labels.json"));
  const projects = [...new Set(passages.map(([path]) => path.split("/")[0]))].sort();
  for (const [path, passage] of passages) {
    const heldBack = projects.indexOf(path.split("/")[0]) % 3 === 2;
    logs.push({ set: "logchunks", path: resolve(folder, "logchunks", path), labels: [[passage]], heldBack });
  }
  return logs
    .map((log) => ({ ...log, labels: keptLabels(log.labels, readFileSync(log.path, "utf8")) }))
    .filter(({ labels }) => labels.length > 0);
}
