// Runs command lines as the agents do, with and without cartoon's startup file.
import { join } from "node:path";
import { shellQuote } from "../../src/text/shell-quote.ts";
import { pytestOutput } from "./helpers.ts";

/** The script that Claude Code has its shell run. */
function claudeScript(startup, line, folder) {
  const quoted = `'${line.replaceAll("'", `'"'"'`)}'`;
  return `source /dev/null 2>/dev/null || true && ${startup}\n: && eval ${quoted} < /dev/null && pwd -P >| ${folder}/cwd`;
}

/** Claude Code gives a command one file for both streams, and reads it when the shell has ended. */
const asClaude = (envFile) => (box, shell, line, folder, isWired) => ({
  argv: [shell, "-c", claudeScript(isWired ? box.read(join(box.folder, envFile)) : ":\n", line, folder)],
  redirect: `>>${folder}/output 2>&1`,
});

const shimsOf = (box) => join(box.home, ".config/cartoon/shims.sh");

export const ROUTES = {
  swap: asClaude("env"),
  "swap without /proc": asClaude("portable-env"),
  exec: (box, shell, line, _, isWired) => ({
    argv: [shell, "-c", line],
    env: isWired ? { BASH_ENV: shimsOf(box) } : {},
  }),
};

/** Installs every route beside a `pytest` that fails, or passes with `-k ok`. */
export async function installRoutes(box) {
  const [failing, passing] = [false, true].map((ok) => box.write(`../${ok}.log`, pytestOutput(ok)));
  box.tool("pytest", `[ "$2" = ok ] && exec cat '${passing}'; cat '${failing}'; exit 1`);
  await box.cartoon(["shim", "install"]);
  box.write(join(box.home, ".zshenv"), 'case ${BASH_ENV-} in */cartoon/*.sh) . "$BASH_ENV" ;; esac\n');
  const input = JSON.stringify({ hook_event_name: "SessionStart" });
  for (const name of ["env", "portable-env"]) {
    await box.cartoon(["hook", "claude"], { input, env: { CLAUDE_ENV_FILE: join(box.folder, name) } });
  }
  const portable = join(box.folder, "portable-env.cartoon");
  box.write(portable, box.read(portable).replaceAll("/proc/", "/no-proc/"));
  return shimsOf(box);
}

let calls = 0;

/** Starts a line. `output()` is what the agent could read at any moment. */
export function startLine(box, route, shell, line, { isWired = true, env, cwd, timeout = 30_000 } = {}) {
  const folder = join(box.folder, `call-${calls++}`);
  box.write(join(folder, "output"), "");
  const call = ROUTES[route](box, shell, line, shellQuote(folder), isWired);
  // The test's own streams are sockets, and an agent's are pipes or a file.
  const launcher = call.redirect
    ? `exec "$@" </dev/null ${call.redirect}`
    : `mkfifo ${folder}/out ${folder}/err; cat ${folder}/out & cat ${folder}/err >&2 & ` +
      `exec "$@" </dev/null >${folder}/out 2>${folder}/err`;
  const options = { env: { ...call.env, ...env }, timeout, ...cwd && { cwd } };
  const run = box.start(["/bin/sh", "-c", `ulimit -Sn 512; ${launcher}`, "sh", ...call.argv], options);
  const output = () => call.redirect ? box.read(join(folder, "output")) : run.stdout;
  const done = run.done.then(({ status, signal, stderr }) => ({ status, signal, stdout: output(), stderr }));
  return { child: run.child, output, errors: () => run.stderr, done };
}

export function runLine(...args) {
  return startLine(...args).done;
}
