import { planSession } from "../../session/plan-session.ts";
import type { ToolResult } from "../agent.ts";
import { type AgentName, AGENTS, roomFor } from "../mod.ts";
import { isLeftAlone } from "../shell/agent-line.ts";
import { findOtherHook } from "./other-hooks.ts";
import { type Payload, readSavedOutput } from "./payload.ts";

/** The reply that replaces a call's result with what it comes to, or undefined to leave it. */
export async function replaceResult(
  name: AgentName,
  payload: Payload,
  { tool, command, cwd }: { tool: string; command: string; cwd: string },
  result: ToolResult,
): Promise<object | undefined> {
  const agent = AGENTS[name];
  const { shellTools, otherPlugin } = agent.hook!;
  const { exit, goesOn, showsExit, output: given } = result;
  const overrides = { wired: true, agentCuts: true, stateExit: showsExit ? undefined : "onFailure" } as const;
  const plan = await planSession({ entrance: "hook", agent: name, command, cwd, overrides });
  const isShell = shellTools.includes(tool);
  if (!isShell && !plan.config.tokenjuice.extraTools?.includes(tool)) return undefined;
  const isOnlyViews = plan.command.segments.every(({ kind }) => kind === "view" || kind === "quiet");
  if (isOnlyViews || plan.command.reduced || isLeftAlone(plan)) return undefined;

  // Plugins pass a result from one to the next, so only the saved file goes round them. Hooks all get the original.
  const otherHook = await findOtherHook(agent, payload.cwd ?? cwd, isShell ? shellTools : [tool]);
  if (otherHook && (!otherPlugin || typeof given !== "string")) return undefined;
  if (await result.isReplaceable?.() === false) return undefined;

  const output = typeof given === "string" ? Buffer.from(given) : readSavedOutput(given.file);
  const settings = { ...plan.settings, maxChars: roomFor(name, Boolean(exit), output) };
  const readable = otherHook ? undefined : result.readableFolder?.();
  const { reduceFinishedRun } = await import("../../session/session.ts");
  const text = await reduceFinishedRun({ ...plan, settings, readable }, output, { exit, ...goesOn && { goesOn } });
  return text === undefined ? undefined : result.reply(text);
}
