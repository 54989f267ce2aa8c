import { join } from "node:path";

/** What `pytest -v` prints for 300 tests, the eighth of which fails unless `passing`. */
export function pytestOutput(passing = false, count = 300) {
  const progress = Array.from({ length: count }, (_, at) => {
    const percent = String(Math.floor((at + 1) * 100 / count)).padStart(3);
    return `tests/test_cart.py::test_total[${at}] ${at === 7 && !passing ? "FAILED" : "PASSED"}      [${percent}%]\n`;
  });
  const failure = `
=================================== FAILURES ===================================
________________________________ test_total[7] _________________________________

    def test_total(number):
>       assert total(number) == 5294
E       assert 5293 == 5294

tests/test_cart.py:6: AssertionError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_total[7] - assert 5293 == 5294
======================== 1 failed, ${count - 1} passed in 0.31s =========================
`;
  return "============================= test session starts ==============================\n" +
    `platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\ncollected ${count} items\n\n${progress.join("")}` +
    (passing ? `\n============================= ${count} passed in 0.31s ==============================\n` : failure);
}

export const REPORT = /1 failed, 299 passed[^]*tests\/test_cart\.py:6[^]*\nraw_log: cartoon logs \d+\n/;

/** Installs the shims beside a `pytest` that fails, or passes with `-k ok`. */
export async function installShims(box) {
  const [failing, passing] = [false, true].map((ok) => box.write(`../${ok}.log`, pytestOutput(ok)));
  box.tool("pytest", `[ "$2" = ok ] && exec cat '${passing}'; cat '${failing}'; exit 1`);
  await box.cartoon(["shim", "install"]);
  box.write(join(box.home, ".zshenv"), '[ -z "$BASH_ENV" ] || . "$BASH_ENV"\n');
  return join(box.home, ".config/cartoon/shims.sh");
}

/** Runs a command line as an agent does: in a shell of its own, with no input. */
export async function asAgent(box, shell, line, env = {}) {
  const argv = ["/bin/sh", "-c", 'exec "$0" -c "$1" </dev/null', shell, line];
  const { status, stdout, stderr } = await box.start(argv, { env }).done;
  return { status, stdout, stderr };
}

/** Calls a hook with a payload, checks that it ends well, and gives its reply. */
export async function callHook(box, args, payload, env) {
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  const { status, stdout, stderr } = await box.cartoon(["hook", ...args.split(" ")], { input, env });
  if (status !== 0 || stderr !== "") throw new Error(`the hook ended with ${status}: ${stderr}`);
  return stdout === "" ? undefined : JSON.parse(stdout);
}
