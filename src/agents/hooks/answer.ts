import { clientOf } from "./client-of.ts";
import { hookConfig } from "./hook-config.ts";
import type { Payload } from "./read-payload.ts";
import { isTerminal, toolCall } from "./tool-call.ts";

export const POST_TOOL_CLIENTS = ["claude", "copilot", "gemini", "opencode"] as const;
export type PostToolClient = typeof POST_TOOL_CLIENTS[number];

const SWITCHED_OFF = /\bCARTOON_NO_(?:WRAP|SHIM)=(?!""|'')[^\s;]/;

/** Most of what agents run is a plain pipeline or starts with a look around, and needs no list or parser to tell. */
const PLAINLY_OTHER = /^(?:[\w &>=:./-]*\|(?!\|)|(?:ls|cat|grep|rg|find|sed|git|pwd|wc)(?: |$))/;

/** One command that the shell only splits at spaces, which spares loading the parser. */
const PLAIN_WORDS = /^(?!time |\S*sh )[\w./-]+(?: [\w ./:=@,+-]*)?$/;

/** The reply of a client's default hooks, or undefined to stay silent. The cheapest reasons for silence come first. */
export async function answer(client: PostToolClient, payload: Payload): Promise<object | undefined> {
  if (clientOf(payload) !== client) return undefined;
  if (client === "claude" && payload.hook_event_name === "SessionStart") {
    return void await (await import("./start-session.ts")).startSession();
  }
  if (JSON.stringify(payload).includes("\\nraw_log: cartoon logs ")) return undefined;
  const call = toolCall(payload);
  const { command = call.tool } = call;
  const cwd = typeof payload.cwd === "string" ? payload.cwd : process.cwd();
  const config = await hookConfig(cwd);
  if (!isTerminal(call) && !config.tokenjuice.extraTools?.includes(call.tool)) return undefined;

  const mayFold = [config.compress, ...config.commands.values()].some(({ level }) => level === "fold");
  if (!mayFold) {
    if (config.commands.size === 0 && PLAINLY_OTHER.test(command)) return undefined;
    if (!(await import("../wrap/may-wrap.ts")).mayWrap(command, config)) return undefined;
  }
  const verdict = PLAIN_WORDS.test(command)
    ? (await import("../wrap/judge-pipelines.ts")).judgePipelines([[command.split(" ").filter(Boolean)]], config)
    : (await import("../wrap/judge-script.ts")).judgeScript(command, config);
  if ((!mayFold && verdict !== "dev") || SWITCHED_OFF.test(command)) return undefined;
  return (await import("./replace-result.ts")).replaceResult(client, payload, { command, cwd, verdict });
}
