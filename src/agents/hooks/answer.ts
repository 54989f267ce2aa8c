import { type AgentName, AGENTS } from "../mod.ts";
import { hookConfig } from "./hook-config.ts";
import { commandOf, type Payload } from "./payload.ts";

const SWITCHED_OFF = /\bCARTOON_NO_(?:WRAP|SHIM)=(?!""|'')[^\s;]/;

/** Most of what agents run is a plain pipeline or starts with a look around, and needs no list or parser to tell. */
const PLAINLY_OTHER = /^(?:[\w &>=:./-]*\|(?!\|)|(?:ls|cat|grep|rg|find|sed|git|pwd|wc)(?: |$))/;

/** One command that the shell only splits at spaces, which spares loading the parser. */
const PLAIN_WORDS = /^(?!time |\S*sh )[\w./-]+(?: [\w ./:=@,+-]*)?$/;

/** The reply of an agent's default hooks, or undefined to stay silent. The cheapest reasons for silence come first. */
export async function answer(agent: AgentName, payload: Payload): Promise<object | undefined> {
  const { hook } = AGENTS[agent];
  if (!hook?.recognises(payload)) return undefined;
  if (payload.hook_event_name === "SessionStart") return void await hook.startSession?.();
  if (JSON.stringify(payload).includes("\\nraw_log: cartoon logs ")) return undefined;
  const { tool, input } = hook.readCall(payload);
  const command = commandOf(input) ?? tool;
  const cwd = typeof payload.cwd === "string" ? payload.cwd : process.cwd();
  const config = await hookConfig(cwd);
  if (!hook.shellTools.includes(tool) && !config.tokenjuice.extraTools?.includes(tool)) return undefined;

  const mayFold = [config.compress, ...config.commands.values()].some(({ level }) => level === "fold");
  if (!mayFold) {
    if (config.commands.size === 0 && PLAINLY_OTHER.test(command)) return undefined;
    if (!(await import("../wrap/may-wrap.ts")).mayWrap(command, config)) return undefined;
  }
  const verdict = PLAIN_WORDS.test(command)
    ? (await import("../wrap/judge-pipelines.ts")).judgePipelines([[command.split(" ").filter(Boolean)]], config)
    : (await import("../wrap/judge-script.ts")).judgeScript(command, config);
  if ((!mayFold && verdict !== "dev") || SWITCHED_OFF.test(command)) return undefined;
  const result = await hook.readResult?.(payload);
  return result && (await import("./replace-result.ts")).replaceResult(agent, result, { command, cwd, verdict });
}
