// What CI also runs on macOS and Windows, so it needs nothing but Node and npm.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CARTOON, ROOT, sandboxTest } from "../helpers/sandbox.ts";

function cartoon(box, ...args) {
  const own = Object.entries(process.env).filter(([name]) => !/^(?:path|xdg_\w+|cartoon_\w+)$/i.test(name));
  const homes = { HOME: box.home, USERPROFILE: box.home, APPDATA: box.home, LOCALAPPDATA: box.home };
  const env = { ...Object.fromEntries(own), ...homes, PATH: box.bin + delimiter + process.env.PATH };
  return spawnSync(CARTOON, args, { cwd: box.project, env, encoding: "utf8" });
}

sandboxTest("npm test is reported, and its log is kept", (box) => {
  cpSync(join(ROOT, "examples/shop"), box.project, { recursive: true });
  const { status, stdout } = cartoon(box, "npm", "test");
  assert.equal(status, 1);
  assert.match(stdout, /cart\.test\.js:\d+",total > rounds tax to the nearest cent/);
  assert.match(cartoon(box, "logs", "--last").stdout, /^> node --test/m);
});

sandboxTest("a launcher, which on Windows is a .cmd file, gets its arguments intact", (box) => {
  const script = box.write("echo.cjs", "console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3");
  box.tool("launcher", `exec node "${script}" "$@"`);
  box.write(join(box.bin, "launcher.cmd"), `@node "${script}" %*\r\n`);
  const args = ["a b", "", 'say "hi"', 'x"&y', "a&b|c", "<in>", "%PATH%", "!x!", "^", "(1)", "dir\\", 'a\\"b', "é;,*"];
  const { status, stdout } = cartoon(box, "--raw", "launcher", ...args);
  assert.deepEqual([status, JSON.parse(stdout)], [3, args]);
});
