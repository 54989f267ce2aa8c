import { readBehindCut } from "../agents/shell/read-behind-cut.ts";
import { reportForCut } from "../agents/shell/report-for-cut.ts";
import { takeNote } from "../agents/shell/take-note.ts";
import type { AgentName } from "../agents/mod.ts";
import { print } from "./output.ts";

/** Stands in for a `tail` or `head` that reads a dev-loop command. Whatever goes wrong, the real one's lines arrive. */
export async function cut(agent: AgentName | undefined, [notePath, program, lines]: string[]): Promise<number> {
  const { shown, status, whole } = await readBehindCut(program, lines);
  const note = takeNote(notePath);
  const report = note && whole && await reportForCut(agent, note, whole, shown).catch(() => undefined);
  await print(report ?? shown);
  return status;
}
