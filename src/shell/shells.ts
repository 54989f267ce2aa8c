import { programName } from "./launchers.ts";

/** The shells whose pipelines can be tapped. `sh` cannot tell the status of a pipeline's first stage. */
export type Dialect = "bash" | "zsh" | "sh";

/** A shell that runs a command line for cartoon. */
export interface Shell {
  dialect: Dialect | undefined;
  argv(line: string): string[];
}

/** Where a shell's background jobs go on printing after it has ended, as they would without cartoon. */
export const OWN_STREAMS = { stdout: 1, stderr: 2 };

export function dialectOf(program: string): Dialect | undefined {
  const name = programName(program);
  return name === "bash" || name === "zsh" ? name : name === "sh" || name === "dash" ? "sh" : undefined;
}

/** The shell for `cartoon -c`. */
export function userShell(): Shell {
  const { SHELL: chosen } = process.env;
  const fallback = process.platform === "win32" ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
  const words = chosen && !/(?:nologin|false)$/.test(chosen) ? [chosen, "-c"] : fallback;
  return { dialect: dialectOf(words[0]), argv: (line) => [...words, line] };
}
