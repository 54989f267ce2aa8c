import { planSession } from "../../session/plan-session.ts";
import { reduceFinishedRun } from "../../session/reduce-finished-run.ts";
import { roomFor } from "../room-for.ts";
import type { Verdict } from "../wrap/judge-pipelines.ts";
import type { PostToolClient } from "./answer.ts";
import type { Payload } from "./read-payload.ts";
import type { ResultReader } from "./tool-result.ts";

const READERS: Record<PostToolClient, () => Promise<ResultReader>> = {
  claude: () => import("./claude.ts"),
  copilot: () => import("./copilot.ts"),
  gemini: () => import("./gemini.ts"),
  opencode: () => import("./opencode.ts"),
};

/** These two count bytes, of which a character can take three. */
const COUNT_BYTES = new Set(["copilot", "opencode"]);

/** The reply that replaces a finished call's result with what it comes to, or undefined to leave it. */
export async function replaceResult(
  agent: PostToolClient,
  payload: Payload,
  { command, cwd, verdict }: { command: string; cwd: string; verdict: Verdict },
): Promise<object | undefined> {
  const result = (await READERS[agent]()).readResult(payload);
  if (!result) return undefined;
  const plan = await planSession({ entrance: "hook", agent, command, cwd });
  if (plan.command.viewer || plan.command.reduced || (verdict !== "dev" && plan.settings.level !== "fold")) {
    return undefined;
  }

  const { output, exit, showsExit } = result;
  const isWide = COUNT_BYTES.has(agent) && output.length > output.toString().length * 1.02;
  const settings = {
    ...plan.settings,
    maxChars: Math.floor(roomFor(agent, Boolean(exit)) / (isWide ? 3 : 1)),
    stateExit: !showsExit,
    fragment: verdict === "piped",
  };
  const text = await reduceFinishedRun({ ...plan, settings }, output, { exit });
  return text === undefined ? undefined : result.reply(text);
}
