import { parse } from "unbash";
import { ADAPTERS } from "../../../adapters/mod.ts";
import { loadConfig } from "../../config/load-config.ts";
import { commandConfig } from "../../config/resolve-settings.ts";
import { argumentsTo } from "../../shell/launchers.ts";
import { planCommand } from "../../shell/plan.ts";
import { AGENTS } from "../mod.ts";
import { typedCommand } from "../own-command.ts";
import { commandOf, type Payload } from "./payload.ts";

/** The clients that can have the pre-tool hook. */
export const REWRITING = ["vscode", "copilot"] as const;

/** Test runners, linters and type checkers, by the program's name or by its task. */
const CHECKER = /.test|lint|spec|unit|tsc|pyright|^(?:jest|mocha|tox|nox|mypy|flake8|tsgo)$/;
const CHECKING_TASK = /^(?:run |clean )?(?:--)?(?:t|test|nextest|lint|check|clippy|vet|type-?check)(?:[ :_-]|$)/;

/** The parts of a word that the shell only unquotes or matches against files. */
const PLAIN_PARTS = new Set(["Literal", "SingleQuoted", "DoubleQuoted", "Glob"]);

/** The pre-tool reply: the wrapped command, or with `deny` a refusal that names it. It never approves anything. */
export async function rewrite(
  clients: readonly typeof REWRITING[number][],
  deny: boolean,
  payload: Payload,
): Promise<object | undefined> {
  const client = clients.find((name) => AGENTS[name].hook!.recognises(payload));
  const isBefore = (payload.hook_event_name ?? "PreToolUse") === "PreToolUse" && payload.toolResult === undefined;
  if (!client || !isBefore) return undefined;
  const { readCall, shellTools } = AGENTS[client].hook!;
  const { tool, input } = readCall(payload);
  const command = commandOf(input);
  if (!command || !shellTools.includes(tool) || input.isBackground || input.mode === "async") return undefined;
  const check = await plainCheck(command);
  if (check === undefined) return undefined;

  const wrapped = `${typedCommand()} ${check}`;
  const fields = deny
    ? { permissionDecision: "deny", permissionDecisionReason: `Run this instead, for a short report: ${wrapped}` }
    : { updatedInput: { ...input, command: wrapped } };
  if (client !== "copilot") return { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } };
  return deny ? fields : { modifiedArgs: fields.updatedInput };
}

/**
 * The command's own text, if a shell string is one test, lint or type-check command and nothing else. A rewrite takes
 * a command out of the user's rules, so it is kept to known tools that only check.
 */
export async function plainCheck(script: string): Promise<string | undefined> {
  const { commands: [statement, ...more], errors } = parse(script);
  if (!statement || more.length > 0 || errors?.length || statement.background) return undefined;
  const { command } = statement;
  if (command.type !== "Command" || !command.name || command.prefix.length > 0) return undefined;
  const words = [command.name, ...command.suffix].map((word) => word.type === "Word" && isPlain(word) && word.value);
  if (!words.every((word) => word !== false) || words.some((word) => /^(?:sudo|xargs|(?:ba|z)?sh)$/.test(word))) {
    return undefined;
  }

  const plan = await planCommand(words);
  const [call = []] = plan.calls;
  const [program = "", ...args] = call;
  const isKnown = ADAPTERS.some(({ commands }) => commands.some((name) => argumentsTo([name.split(" ")[0]], call)));
  const isCheck = isKnown && (CHECKER.test(program) || CHECKING_TASK.test(args.join(" ")));
  if (!isCheck || plan.interactive || commandConfig(await loadConfig(), plan).wrap === false) return undefined;
  return script.slice(command.pos, command.end);
}

function isPlain({ parts = [] }: { parts?: readonly { type: string }[] }): boolean {
  return parts.every((part) => PLAIN_PARTS.has(part.type) && isPlain(part as object));
}
