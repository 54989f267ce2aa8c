import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../../helpers/sandbox.ts";

export const PLATFORM = `linux-${process.arch}`;

const NODE_FOLDER = dirname(execFileSync("sh", ["-c", "command -v node"], { encoding: "utf8" }).trim());
let folder;

/** The folder of a release for this machine and its musl twin. */
export function builtRelease() {
  if (folder) return folder;
  const out = mkdtempSync(join(tmpdir(), "release-"));
  addEventListener("unload", () => rmSync(out, { recursive: true }));
  execFileSync("npm", ["run", "release", "--", "--quick", "--out", out, PLATFORM, `${PLATFORM}-musl`], { cwd: ROOT });
  return folder = out;
}

/** Makes a sandbox a user's machine: Node and the example project are there, and cartoon is not. */
export function asNewMachine(box) {
  box.env.PATH = `${box.bin}:${box.home}/.local/bin:${NODE_FOLDER}:/usr/bin:/bin`;
  box.env.npm_config_update_notifier = "false";
  cpSync(join(ROOT, "examples/shop"), box.project, { recursive: true });
}

/** Runs a script that must succeed, and resolves to its stdout. */
export async function succeed(box, script, env) {
  const { status, stdout, stderr } = await box.sh(script, { env, timeout: 600_000 });
  assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
  return stdout;
}

export function assertShopReport(text) {
  assert.match(text, /^node_test: "\d+ failed, \d+ passed"$/m);
  assert.match(text, /"test\/cart\.test\.js:\d+",total > rounds tax to the nearest cent/);
}

/** Runs the example's tests behind an installed cartoon. */
export async function assertWrapsTests(box, cartoon = "cartoon") {
  const { status, stdout, stderr } = await box.sh(`${cartoon} npm test`);
  assert.equal(status, 1, stderr);
  assertShopReport(stdout);
}
