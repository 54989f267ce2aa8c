import { planSession } from "../../session/plan-session.ts";
import { reduceFinishedRun } from "../../session/reduce-finished-run.ts";
import { matters } from "../../text/matters.ts";
import { countTokens } from "../../tokens/count-tokens.ts";
import { type AgentName, roomFor } from "../mod.ts";
import type { Note } from "./take-note.ts";

/** A report lists failures or diagnostics that an adapter has found. */
const HAS_TABLE = /^\w+\[\d+\]\{/m;

/** What to print on a whole run in place of the part that a cut has left of it, or undefined where that part stands. */
export async function reportForCut(
  agent: AgentName | undefined,
  { cwd, argv, exit }: Note,
  whole: Buffer,
  shown: Buffer,
): Promise<string | Buffer | undefined> {
  // Under `pipefail` the agent sees a failure, and shows no more of this than of any other.
  const overrides = { maxChars: roomFor(agent, exit !== 0), stateExit: true };
  const plan = await planSession({ entrance: "run", agent, command: argv, cwd, overrides, wouldShow: shown });
  const count = (text: string) => countTokens(text, plan.settings.tokenizer);
  const cut = shown.toString();
  const withExit = (report: string) => exit === 0 ? `exit: 0\n${report}` : report;
  const isNoLarger = (text: string) => Buffer.byteLength(text) <= shown.length && count(text) <= count(cut);

  function hidesFailure(report: string): boolean {
    if (exit === 0 || shown.length === whole.length) return false;
    const troubles = (text: string) => text.split("\n").filter(matters).length;
    return HAS_TABLE.test(report) || troubles(cut) === 0 || troubles(cut) < troubles(whole.toString());
  }

  let isReducible = false;
  const report = await reduceFinishedRun(plan, whole, { exit }, (text) => {
    isReducible = true;
    return isNoLarger(withExit(text)) || hidesFailure(text);
  });
  if (report !== undefined) return withExit(report);
  // Output that cannot be reduced is its own report, unless it is binary and so has not been fitted.
  if (isReducible || whole.length > overrides.maxChars * 3 || !hidesFailure("")) return undefined;
  return Buffer.concat([whole, Buffer.from(`${whole.at(-1) === 10 ? "" : "\n"}exit: ${exit}\n`)]);
}
