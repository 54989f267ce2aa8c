import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { writeAtomically } from "../../store/write-file.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import { shellFunctions } from "./shell-functions.ts";

/** Gives a Claude Code session the shell functions, through the file that it runs ahead of each command. */
export async function startSession(): Promise<void> {
  const envFile = process.env.CLAUDE_ENV_FILE;
  if (!envFile) return;
  // That file's text becomes part of each command line, so it only names the functions' own.
  const functions = resolve(`${envFile}.cartoon`);
  writeAtomically(functions, await shellFunctions("claude"));
  const line = `[ ! -r ${shellQuote(functions)} ] || . ${shellQuote(functions)}\n`;
  const before = existsSync(envFile) ? readFileSync(envFile, "utf8") : "";
  if (!before.includes(line)) appendFileSync(envFile, `${before === "" || before.endsWith("\n") ? "" : "\n"}${line}`);
}
