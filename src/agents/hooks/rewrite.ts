import { AGENTS } from "../mod.ts";
import { hookConfig } from "./hook-config.ts";
import { commandOf, type Payload } from "./payload.ts";

/** The pre-tool reply: the wrapped command, or with `deny` a refusal that names it. It never approves anything. */
export async function rewrite(
  client: "copilot" | "vscode",
  deny: boolean,
  payload: Payload,
): Promise<object | undefined> {
  const { hook } = AGENTS[client];
  const isBefore = (payload.hook_event_name ?? "PreToolUse") === "PreToolUse" && payload.toolResult === undefined;
  if (!hook?.recognises(payload) || !isBefore) return undefined;
  const { tool, input } = hook.readCall(payload);
  const command = commandOf(input);
  if (!command || !hook.shellTools.includes(tool) || input.isBackground || input.mode === "async") return undefined;
  const config = await hookConfig();
  if (!(await import("../wrap/may-wrap.ts")).mayWrap(command, config)) return undefined;
  const plain = (await import("../wrap/plain-check.ts")).plainCheck(command, config);
  if (plain === undefined) return undefined;

  const wrapped = `${(await import("../own-command.ts")).typedCommand()} ${plain}`;
  const fields = deny
    ? { permissionDecision: "deny", permissionDecisionReason: `Run this instead, for a short report: ${wrapped}` }
    : { updatedInput: { ...input, command: wrapped } };
  if (client !== "copilot") return { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } };
  return deny ? fields : { modifiedArgs: fields.updatedInput };
}
