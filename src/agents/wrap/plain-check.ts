import { parse } from "unbash";
import type { WrapConfig } from "./dev-commands.ts";
import { wrapRules } from "./wrap-rules.ts";
import { wrappedHead } from "./wrapped-head.ts";

/** The heads of test runners, linters and type checkers, by the program or by the word after it. */
const CHECKER = /^(?:[\w.-]*(?:test|lint|spec|unit|tsc|pyright)\w*|jest|mocha|tox|nox|mypy|flake8|tsgo):/;
const CHECKING = /^[\w+-]+: (?:run |clean )?(?:--)?(?:t|test|nextest|lint|check|clippy|vet|type-?check)[ :_-]/;

/** The parts of a word that the shell only unquotes or matches against files. */
const PLAIN_PARTS = new Set(["Literal", "SingleQuoted", "DoubleQuoted", "Glob"]);

/** The command's own text, if a shell string is one test, lint or type-check command and nothing else. */
export function plainCheck(script: string, config: WrapConfig): string | undefined {
  const { commands: [statement, ...more], errors } = parse(script);
  if (!statement || more.length > 0 || errors?.length || statement.background) return undefined;
  const { command } = statement;
  if (command.type !== "Command" || !command.name || command.prefix.length > 0) return undefined;
  const words = [command.name, ...command.suffix].map((word) =>
    word.type === "Word" && isPlain(word) ? word.value : null
  );
  if (!words.every((word) => word !== null)) return undefined;
  const head = wrappedHead(wrapRules(config, script), words) ?? "";
  const isCheck = CHECKER.test(head) || CHECKING.test(head);
  return isCheck ? script.slice(command.pos, command.end) : undefined;
}

function isPlain({ parts = [] }: { parts?: readonly { type: string }[] }): boolean {
  return parts.every((part) => PLAIN_PARTS.has(part.type) && isPlain(part as object));
}
