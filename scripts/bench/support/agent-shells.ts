import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CARTOON, type Scratch } from "./measure.ts";

/** Variables on top of those of the scratch folder. */
type Environment = Record<string, string>;

interface TimeOptions {
  input?: string;
  env?: Environment;
  /** Both streams go to a file, as under Claude Code. */
  toFile?: boolean;
}

/** Runs lines in a scratch folder's `project` as Claude Code and Codex do, bare and wired. Times are milliseconds. */
export class AgentShells {
  readonly #scratch: Scratch;
  readonly #claudeStartup: string;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
    const envFile = join(scratch.folder, "env");
    scratch.output([CARTOON, "shim", "install"]);
    scratch.output(
      ["env", `CLAUDE_ENV_FILE=${envFile}`, CARTOON, "hook", "claude"],
      '{"hook_event_name":"SessionStart"}',
    );
    this.#claudeStartup = readFileSync(envFile, "utf8");
  }

  time(
    [program, ...args]: readonly string[],
    { input, env, toFile }: TimeOptions = {},
  ): { ms: number; stdout: string } {
    const scratch = this.#scratch;
    const output = toFile ? openSync(scratch.write("output", ""), "a") : "pipe";
    const start = performance.now();
    const { stdout } = spawnSync(program, args, {
      cwd: join(scratch.folder, "project"),
      env: { ...scratch.env, ...env },
      input,
      stdio: [input ? "pipe" : "ignore", output, output],
      maxBuffer: 1 << 30,
    });
    const ms = performance.now() - start;
    if (output !== "pipe") closeSync(output);
    return { ms, stdout: String(stdout) };
  }

  inClaude(line: string, env?: Environment, startup = ""): number {
    const script = `source /dev/null && ${startup}: && eval ${
      quotedAsClaudeDoes(line)
    } < /dev/null && pwd -P >| ../cwd`;
    return this.time(["bash", "-c", script], { env, toFile: true }).ms;
  }

  inCodex(line: string, env?: Environment): number {
    return this.time(["bash", "-c", line], { env }).ms;
  }

  addedInClaude(line: string, env?: Environment): number {
    return this.inClaude(line, env, this.#claudeStartup) - this.inClaude(line, env);
  }

  addedInCodex(line: string, env?: Environment): number {
    const BASH_ENV = join(this.#scratch.folder, ".config/cartoon/shims.sh");
    return this.inCodex(line, { ...env, BASH_ENV }) - this.inCodex(line, env);
  }
}

function quotedAsClaudeDoes(line: string): string {
  return `'${line.replaceAll("'", `'"'"'`)}'`;
}
