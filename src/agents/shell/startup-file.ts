import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { configFolder, stateFolder } from "../../config/paths.ts";
import { writePrivate } from "../../store/private-files.ts";
import { writeAtomically } from "../../store/write-file.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import { ownCommand } from "../own-command.ts";
import { type Edit, ownFile } from "../settings/edit.ts";
import { type ShellAgent, STARTUP_HEADER, startupScript } from "./startup-script.ts";

const PROBE_MS = 10_000;

/** A startup file in cartoon's configuration folder: by default the one for any agent. */
export function startupFile(agent: ShellAgent = "any", name = "shims.sh"): Edit {
  return ownFile(join(configFolder(), name), STARTUP_HEADER, startupScript(agent, ownCommand()));
}

/** A path as the value of `BASH_ENV`, in which bash would expand variables and run substitutions. */
export function bashEnvValue(path: string): string {
  return path.replace(/[$`\\]/g, "\\$&");
}

/** Has a Claude Code session load the startup file, through the file that it runs ahead of each command. */
export function startClaudeSession(): void {
  const envFile = process.env.CLAUDE_ENV_FILE;
  if (!envFile) return;
  // That file's text becomes part of each command line, so it only names the startup file.
  const startup = resolve(`${envFile}.cartoon`);
  writeAtomically(startup, startupScript("claude", ownCommand()));
  const line = `[ ! -r ${shellQuote(startup)} ] || . ${shellQuote(startup)}\n`;
  const before = existsSync(envFile) ? readFileSync(envFile, "utf8") : "";
  if (!before.includes(line)) appendFileSync(envFile, `${before === "" || before.endsWith("\n") ? "" : "\n"}${line}`);
}

/**
 * Has a Droid session load the startup file. Droid then gives `BASH_ENV` to all that it starts, servers and hooks too,
 * and runs a command as the child of a supervising bash. Only that child may go on into the startup file.
 */
export function startDroidSession(envFile: string): void {
  const gate =
    `case \${BASH_EXECUTION_STRING-} in *watch_owner*'"$command_shell" -c'*) export CARTOON_SUPERVISOR=$$ ;; esac
if [ "\${CARTOON_SUPERVISOR-}" != "$PPID" ]; then
  [ ! -r "\${CARTOON_BASH_ENV-}" ] || . "$CARTOON_BASH_ENV"
  return 0
fi
unset CARTOON_SUPERVISOR
`;
  const startup = writePrivate(join(stateFolder(), "droid.sh"), gate + startupScript("droid", ownCommand()));
  // Droid reads the file itself, and takes each value as it stands.
  const own = process.env.BASH_ENV;
  if (own && own !== bashEnvValue(startup)) appendFileSync(envFile, `\nexport CARTOON_BASH_ENV=${own}`);
  appendFileSync(envFile, `\nexport BASH_ENV=${bashEnvValue(startup)}\n`);
}

/** Why a shell that is started with these variables would not hand its line to cartoon, if it would not. */
export function checkStartup(shell: string, variables: Record<string, string>): string | undefined {
  const switches = { CARTOON_SHELL: "", CARTOON_BASH_ENV: "", CARTOON_NO_WRAP: "", CARTOON_NO_SHIM: "" };
  // With the switch in its text, cartoon runs the line and records nothing.
  const { stdout } = spawnSync(shell, ["-c", "CARTOON_NO_WRAP=1 echo parent=$PPID"], {
    encoding: "utf8",
    timeout: PROBE_MS,
    env: { ...process.env, BASH_ENV: "", ...switches, ...variables },
    // With a socket for stdin, bash would take itself for a remote shell and skip BASH_ENV.
    stdio: ["ignore", "pipe", "pipe"],
  });
  const parent = /^parent=(\d+)$/m.exec(stdout ?? "")?.[1];
  return parent && Number(parent) !== process.pid ? undefined : `${basename(shell)} does not hand its line to cartoon`;
}
