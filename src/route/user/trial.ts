// Tries one user's adapter on a text, for `cartoon adapters check`.
import { DEFAULT_SETTINGS } from "../../config/default-settings.ts";
import { UNCLAIMED } from "../../lines/block.ts";
import { LineSplitter } from "../../lines/line-splitter.ts";
import { cuttableReports } from "../../report/cuttable-reports.ts";
import { normalize } from "../../report/normalize.ts";
import { defaultCaps } from "../../report/table.ts";
import { planCommand } from "../../shell/plan.ts";
import { Router } from "../router.ts";
import type { AdapterFile } from "./file.ts";
import { toEntry } from "./reader.ts";

export interface TriedLine {
  number: number;
  text: string;
  /** The rule that took it. Undefined for a line that is printed as it was. */
  takenBy?: string;
}

export interface Trial {
  lines: TriedLine[];
  /** The lines that are left, with each report where its run ended. */
  output: string;
}

/** Reads a text as the output of one of the file's commands, or else from its first cue on. A slow pattern throws. */
export async function tryAdapter(file: AdapterFile, bytes: Buffer, exit: number): Promise<Trial> {
  const matches = new Map<string, string>();
  const entry = toEntry(
    file,
    file.commands.length > 0,
    ({ key, source }, text) => matches.set(text, `${key} at ${source}`),
  );
  const splitter = new LineSplitter("stdout");
  const blocks = [...splitter.push(bytes), ...splitter.flush(true)];
  const router = new Router({ adapters: [entry], plan: await planCommand([]), heldBlocks: () => blocks });
  for (const block of blocks) await router.route(block);
  await router.finish(exit === 0);
  const fault = router.faults.get(file.name);
  if (fault) throw new Error(fault);

  const lines = blocks.flatMap((block) =>
    Array.from(block.owners, (owner, index): TriedLine => {
      const text = block.text(index);
      const takenBy = owner > UNCLAIMED ? matches.get(text) ?? "blank or excerpt" : undefined;
      return { number: block.number(index), text, takenBy };
    })
  );
  const printed = lines.filter(({ takenBy }) => !takenBy).map(({ number, text }) => ({ number, text: `${text}\n` }));
  for (const { report, end } of router.runs) {
    if (!report) continue;
    const [{ text }] = cuttableReports([normalize(report, undefined)], defaultCaps(DEFAULT_SETTINGS.traceLines))
      .render();
    printed.push({ number: end.line, text });
  }
  return { lines, output: printed.sort((a, b) => a.number - b.number).map(({ text }) => text).join("") };
}
