import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@toon-format/toon";
import { sandboxTest } from "../helpers/sandbox.ts";

const ROWS = Array.from({ length: 20 }, (_, id) => ({ id, name: `item ${id}`, code: "007", note: null }));
const JSON_TEXT = JSON.stringify(ROWS, null, 2);
const text = (text) => ({ type: "text", text });

async function replaced(box, tool_name, tool_response, { flags = ["--tools"], tool_input = {} } = {}) {
  const payload = { hook_event_name: "PostToolUse", cwd: box.project, tool_name, tool_input, tool_response };
  const { stdout } = await box.cartoon(["hook", "claude", ...flags], { input: JSON.stringify(payload) });
  return stdout ? JSON.parse(stdout).hookSpecificOutput.updatedToolOutput : undefined;
}

sandboxTest("only JSON, hits and paths are compacted, and nothing of them is lost", async (box) => {
  const others = [{ type: "image", data: "AAAA" }, text("again\n".repeat(100))];
  const [rows, ...rest] = await replaced(box, "mcp__shop__list", [text(JSON_TEXT), ...others]);
  assert.deepEqual([decode(rows.text), rest], [ROWS, others]);
  const digits = JSON_TEXT.replace('"id": 3', '"id": 12345678901234567890.10');
  assert.match(await replaced(box, "mcp__shop__list", digits), /^ +12345678901234567890\.10,item 3,"007",null$/m);

  const filenames = Array.from({ length: 12 }, (_, n) => `src/components/shop/part${n}.ts`);
  assert.deepEqual(await replaced(box, "Glob", { filenames, numFiles: 12, truncated: true }), {
    filenames: [`src/components/shop/{${filenames.map((path) => path.slice(20)).join(" ")}}`],
    numFiles: 12,
    truncated: true,
  });
  const lines = Array.from({ length: 12 }, (_, n) => `${n + 1}:\tconst total = ${"1 + ".repeat(n * 20)}0;  `);
  const hits = { mode: "content", filenames: [], content: lines.map((line) => `src/shop/cart.ts:${line}`).join("\n") };
  assert.equal((await replaced(box, "Grep", hits)).content, ["src/shop/cart.ts", ...lines].join("\n"));

  box.write("hits.log", "");
  assert.equal(await replaced(box, "Grep", hits, { tool_input: { path: "hits.log" } }), undefined);
  for (const tool of ["mcp__fs__read_text_file", "Read"]) assert.equal(await replaced(box, tool, JSON_TEXT), undefined);
  assert.equal(await replaced(box, "mcp__shop__list", JSON_TEXT, { flags: [] }), undefined);
  assert.equal(existsSync(join(box.state, "runs")), false);
});

sandboxTest("setup --tools is opt-in, stays, stands down beside another hook, and comes out whole", async (box) => {
  const redacts = { matcher: "mcp__bank__.*", hooks: [{ type: "command", command: "redact" }] };
  const original = JSON.stringify({ hooks: { PostToolUse: [redacts] } }, null, 4);
  const file = box.write(join(box.home, ".claude/settings.json"), original);
  await box.cartoon(["setup"]);
  assert.doesNotMatch(box.read(file), /--tools/);
  await box.cartoon(["setup", "--tools"]);
  const installed = box.read(file);
  assert.match(installed, /Grep\|Glob[^]*hook claude --tools/);
  await box.cartoon(["setup"]);
  assert.equal(box.read(file), installed);
  assert.match((await box.cartoon(["hook", "status"])).stdout, /claude,user,installed/);

  assert.equal(await replaced(box, "mcp__bank__list", JSON_TEXT), undefined);
  assert.ok(await replaced(box, "mcp__shop__list", JSON_TEXT));
  await box.cartoon(["hook", "uninstall"]);
  assert.equal(box.read(file), original);
});
