import { homedir } from "node:os";
import { shellQuote } from "../../text/shell-quote.ts";
import { ownCommand } from "../own-command.ts";

export const REWRITE_GUARD = '[ -n "${BUN_BE_BUN:+1}${BUN_OPTIONS:+1}" ] ||';

/**
 * The shell line that a client runs for `cartoon hook <entry>`. It tries this very cartoon and then the one on the
 * `PATH`, and succeeds in silence without either. In a project's file, which others share, it names no home folder.
 */
export function hookLine(entry: string, shared: boolean): string {
  const home = `${homedir()}/`;
  const own = ownCommand().map((word) =>
    shared && word.startsWith(home) ? `~/${quote(word.slice(home.length))}` : quote(word)
  );
  const calls = [own.join(" "), "cartoon"].map((program) => `${program} hook ${entry} 2>/dev/null`).join(" || ");
  // Bun acts on these before any code of cartoon runs, and would do so in a rewritten command too.
  return entry.startsWith("rewrite")
    ? `${REWRITE_GUARD} ${calls} || true`
    : `unset BUN_BE_BUN BUN_OPTIONS; ${calls} || true`;
}

/** Clients fill in `$NAME` before the shell sees the line, even within quotes. */
function quote(word: string): string {
  return shellQuote(word).replaceAll("$", () => "$''");
}
