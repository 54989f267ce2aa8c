import assert from "node:assert/strict";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installToolchain } from "../../../scripts/fixtures/toolchain.ts";
import { ROOT } from "../../helpers/sandbox.ts";
import { CLIENTS, writeSettings } from "./clients.ts";

/** Loopback starts down in a new namespace, and `ip` is not on every machine. */
const LOOPBACK_UP = "import fcntl, os, socket, struct, sys\n" +
  "fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1))\nos.execv(sys.argv[1], sys.argv[1:])";

const SUITE = `import pytest

open("pytest.ran", "w").close()

@pytest.mark.parametrize("number", range(450))
def test_that_each_number_is_accepted(number):
    assert number != 7, "seven is refused"
`;

export const GUARDED = ["pytest", "tsc", "eslint", "jest"];
export const FOUR = ["pytest -v", "tsc --noEmit", "eslint src", "jest --ci"];
/** More than any client shows in one piece. */
export const DOUBLED = "pytest -v --keep-duplicates test_numbers.py test_numbers.py";
export const PIPED = "pytest -v 2>&1 | tail -30";

export function prepare(box, name) {
  const python = join(installToolchain("python").folder, "bin");
  const clients = join(installToolchain(CLIENTS[name].toolchain ?? "agents").folder, "bin");
  const node = [clients, ...process.env.PATH.split(":")].map((folder) => join(folder, "node")).find(existsSync);
  symlinkSync(node, join(box.bin, "node"));
  symlinkSync(join(python, "pytest"), join(box.bin, "pytest"));
  for (const tool of GUARDED.slice(1)) box.tool(tool, `touch ${tool}.ran`);
  box.write("test_numbers.py", SUITE);
  box.env.PATH += `:${clients}`;
  // A login shell gets its PATH from the system's profile.
  box.write(join(box.home, ".bash_profile"), `PATH=${box.env.PATH}\n`);
  writeSettings(box, name);
}

/** Runs a program with only loopback to reach. All that it starts ends with it. */
export function isolated(box, argv) {
  const python = join(installToolchain("python").folder, "bin/python");
  return box.start(["unshare", "-rnpf", "--mount-proc", "--kill-child", python, "-c", LOOPBACK_UP, ...argv]).done;
}

/** Has the real client run the commands. Gives what the model saw of each, and which programs ran. */
export async function drive(box, name, commands, { args = [], env } = {}) {
  const client = CLIENTS[name];
  const job = JSON.stringify({
    argv: [...client.argv, ...args],
    env: { ...box.env, ...client.env, ...env },
    commands: commands.map((step) => typeof step === "string" && client.shell ? client.shell(step) : step),
    // The model's address is only known once it listens.
    files: Object.entries(client.files).filter(([, text]) => text.includes("<model>")).map((
      [path, text],
    ) => [join(box.home, path), text]),
  });
  const driver = [join(ROOT, "node_modules/.bin/bun"), join(import.meta.dirname, "drive.ts"), job];
  const { stdout, stderr } = await isolated(box, driver);
  const seen = JSON.parse(stdout || "[]").map(client.read ?? String);
  assert.equal(seen.length, commands.length, `${stderr}\n${stdout.slice(-2000)}`);
  const ran = GUARDED.filter((tool) => existsSync(join(box.project, `${tool}.ran`)));
  for (const tool of ran) rmSync(join(box.project, `${tool}.ran`));
  return { seen, ran };
}

/** Has a program that talks to the model as this client does take the steps, and end. Gives what the model saw. */
export async function converse(box, name, argv, steps) {
  const job = JSON.stringify({ argv, env: { ...box.env, ...CLIENTS[name].env }, steps });
  const driver = [join(ROOT, "node_modules/.bin/bun"), join(import.meta.dirname, "converse.ts"), job];
  const { stdout, stderr } = await isolated(box, driver);
  const { status, seen, left } = JSON.parse(stdout || "{}");
  assert.deepEqual([status, left], [0, 0], stderr.slice(-3000));
  return seen;
}

export function assertReport(text, exitLine) {
  for (const fact of [/1 failed, 449 passed/, /test_numbers\.py:7/, /seven is refused/, exitLine]) {
    assert.match(text, fact);
  }
  assert.equal(text.match(/^raw_log: cartoon logs t?\d+$/gm)?.length, 1, text);
  assert.ok(text.length < 1000, text);
}
