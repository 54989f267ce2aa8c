import assert from "node:assert/strict";
import { join } from "node:path";
import { sandboxTest } from "../helpers/sandbox.ts";
import { asAgent, installShims } from "./helpers.ts";

/** The size of what an agent's shell prints for a build of 30 characters a line. A cut ends in its pointer. */
async function shownBytes(box, env, lines = 2000) {
  const word = (at) => at.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const log = Array.from(
    { length: lines },
    (_, at) => `${word(at * 7919)} ${word(at * 104729)} ${word(at * 31)} is now ${word(at * 613)} here\n`,
  );
  box.tool("build", `cat ${box.write("log", log.join(""))}; exit $STATUS`);
  const { stdout } = await asAgent(box, "bash", "./../bin/build", {
    BASH_ENV: await installShims(box),
    STATUS: "0",
    ...env,
  });
  if (stdout !== log.join("")) assert.match(stdout, /^raw_log: cartoon logs \d+\n$/m);
  return Buffer.byteLength(stdout);
}

const assertFills = (bytes, limit) => assert.ok(bytes <= limit && bytes > limit * 0.6, `${bytes} of ${limit}`);

sandboxTest("Claude Code's bashOutputMaxChars sets the room, the project's before the user's", async (box) => {
  const env = { CLAUDECODE: "1" };
  assertFills(await shownBytes(box, env, 700), 30_000);
  box.write(join(box.home, ".claude/settings.json"), '{ "bashOutputMaxChars": 15000 }');
  // Past its limit, Claude Code shows only a preview of a passing run.
  assertFills(await shownBytes(box, env, 700), 2000);
  assertFills(await shownBytes(box, { ...env, STATUS: "1" }), 10_000);
  box.write(".claude/settings.json", '{\n  "bashOutputMaxChars": 10\n}');
  assertFills(await shownBytes(box, { ...env, STATUS: "1" }), 4000);
});

sandboxTest("Codex's room follows its model and its own limit", async (box) => {
  const env = { CODEX_THREAD_ID: "1" };
  const configure = (toml) => box.write(join(box.home, ".codex/config.toml"), toml);
  configure('model = "gpt-5.1"\n# tool_output_token_limit = 100\n');
  assertFills(await shownBytes(box, env), 40_000);
  configure('model = "local-coder"\n');
  assertFills(await shownBytes(box, env), 10_000);
  configure('model = "local-coder"\ntool_output_token_limit = 1_500\n');
  assertFills(await shownBytes(box, env), 6000);
});
