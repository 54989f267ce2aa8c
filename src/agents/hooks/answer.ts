import { resolve } from "node:path";
import { type AgentName, AGENTS } from "../mod.ts";
import { commandOf, type Payload } from "./payload.ts";

/** Shorter output cannot pay for the pointer to its raw log. */
const LEAST_CHARS = 256;

const REDUCED = /^raw_log: cartoon logs /m;

/** The reply of an agent's default hooks, or undefined to stay silent. The cheapest reasons for silence come first. */
export async function answer(agent: AgentName, payload: Payload): Promise<object | undefined> {
  const { hook } = AGENTS[agent];
  if (!hook?.recognises(payload)) return undefined;
  if (payload.hook_event_name === "SessionStart") {
    await hook.startSession?.(payload);
    return undefined;
  }
  const { tool, input, folder } = hook.readCall(payload);
  const result = await hook.readResult?.(payload);
  if (!result) return undefined;
  const { output } = result;
  if (typeof output === "string" && (output.length < LEAST_CHARS || REDUCED.test(output))) return undefined;

  const command = commandOf(result.command === undefined ? input : result) ?? tool;
  const cwd = resolve(typeof payload.cwd === "string" ? payload.cwd : ".", typeof folder === "string" ? folder : ".");
  return (await import("./replace-result.ts")).replaceResult(agent, payload, { tool, command, cwd }, result);
}
