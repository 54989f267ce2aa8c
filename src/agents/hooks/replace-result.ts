import { lstatSync, readFileSync } from "node:fs";
import { planSession } from "../../session/plan-session.ts";
import { reduceFinishedRun } from "../../session/reduce-finished-run.ts";
import type { ToolResult } from "../agent.ts";
import { type AgentName, AGENTS, roomFor } from "../mod.ts";
import type { Verdict } from "../wrap/judge-pipelines.ts";
import { PAYLOAD_BYTES } from "./payload.ts";

/** The reply that replaces a finished call's result with what it comes to, or undefined to leave it. */
export async function replaceResult(
  agent: AgentName,
  result: ToolResult,
  { command, cwd, verdict }: { command: string; cwd: string; verdict: Verdict },
): Promise<object | undefined> {
  const plan = await planSession({ entrance: "hook", agent, command, cwd });
  if (plan.command.viewer || plan.command.reduced || (verdict !== "dev" && plan.settings.level !== "fold")) {
    return undefined;
  }

  const { exit, showsExit } = result;
  const output = typeof result.output === "string" ? Buffer.from(result.output) : readSavedOutput(result.output.file);
  // A character can take three bytes.
  const isWide = AGENTS[agent].countsBytes && output.length > output.toString().length * 1.02;
  const settings = {
    ...plan.settings,
    maxChars: Math.floor(roomFor(agent, Boolean(exit)) / (isWide ? 3 : 1)),
    stateExit: !showsExit,
    fragment: verdict === "piped",
  };
  const text = await reduceFinishedRun({ ...plan, settings }, output, { exit });
  return text === undefined ? undefined : result.reply(text);
}

function readSavedOutput(path: string): Buffer {
  const stats = lstatSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > PAYLOAD_BYTES) {
    throw new RangeError(`saved output of more than ${PAYLOAD_BYTES >> 20} MB is ignored`);
  }
  return readFileSync(path);
}
