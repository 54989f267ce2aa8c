import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");

/** The cartoon under test. CARTOON_BIN names another build, or a script that runs the sources. */
export const CARTOON = resolve(process.env.CARTOON_BIN ?? join(ROOT, "dist/cartoon"));

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until a condition holds, and fails if it never does. */
export async function until(condition, ms = 20_000) {
  for (const deadline = Date.now() + ms; !await condition(); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(`never came true: ${condition}`);
  }
}

/** A temporary home and project, with `cartoon` on the PATH and nothing of this machine's environment. */
export class Sandbox {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-")));
  home = join(this.folder, "home");
  project = join(this.folder, "project");
  bin = join(this.folder, "bin");
  state = join(this.home, ".local/state/cartoon");
  env = {
    HOME: this.home,
    TMPDIR: join(this.folder, "tmp"),
    PATH: `${this.bin}:${dirname(CARTOON)}:/usr/local/bin:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    // Sources under `deno run` share a cache: filling one is slow, and makes Deno catch an ignored hang-up.
    ...process.env.DENO_DIR && { DENO_DIR: process.env.DENO_DIR },
  };

  constructor() {
    for (const folder of [this.home, this.project, this.bin, this.env.TMPDIR]) mkdirSync(folder);
  }

  /** Writes a file, relative to the project. */
  write(path, content, mode = 0o644) {
    const target = resolve(this.project, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content, { mode });
    return target;
  }

  read(path) {
    return readFileSync(resolve(this.project, path), "utf8");
  }

  configure(toml) {
    return this.write(join(this.home, ".config/cartoon/config.toml"), toml);
  }

  /** Puts a shell script on the PATH. */
  tool(name, script) {
    return this.write(join(this.bin, name), `#!/bin/bash\n${script}\n`, 0o755);
  }

  /** Starts a program. `stdout` and `stderr` grow as it runs, and `done` resolves when both have closed. */
  start([program, ...args], { input, env, ...options } = {}) {
    const child = spawn(program, args, {
      cwd: this.project,
      env: { ...this.env, ...env },
      timeout: 90_000,
      killSignal: "SIGKILL",
      ...options,
    });
    const chunks = { stdout: [], stderr: [] };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (bytes) => chunks[stream].push(bytes));
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const run = {
      child,
      get bytes() {
        return Buffer.concat(chunks.stdout);
      },
      get stdout() {
        return run.bytes.toString();
      },
      get stderr() {
        return Buffer.concat(chunks.stderr).toString();
      },
      done: new Promise((resolve, reject) => {
        child.on("error", reject).on("close", (status, signal) => {
          resolve({ status, signal, bytes: run.bytes, stdout: run.stdout, stderr: run.stderr });
        });
      }),
    };
    return run;
  }

  /** Runs cartoon to its end. */
  cartoon(args, options) {
    return this.start([CARTOON, ...args], options).done;
  }

  /** Runs a bash script to its end. */
  sh(script, options) {
    return this.start(["/bin/bash", "--norc", "-c", script], options).done;
  }
}

/** A test that gets a sandbox of its own. */
export function sandboxTest(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async (context) => {
    const box = new Sandbox();
    try {
      await body(box, context);
    } finally {
      rmSync(box.folder, { recursive: true, force: true, maxRetries: 3 });
    }
  });
}
