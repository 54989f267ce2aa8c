import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@toon-format/toon";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { serverCommand } from "../mcp/mcp-test.ts";
import { drive, prepare } from "./agents/harness.ts";

const [command, ...args] = serverCommand("orders.ts");
const call = (name, input = {}) => ({ name, input });
const ALL = { pattern: "**/*.ts" };

function addSettings(box, path, more) {
  const file = join(box.home, path);
  box.write(file, JSON.stringify({ ...existsSync(file) && JSON.parse(box.read(file)), ...more }));
}

function prepareProject(box, name) {
  prepare(box, name);
  for (let n = 0; n < 12; n++) box.write(`src/components/shop/part${n}.ts`, "let total = 1;\n\treturn total;\n");
}

function assertRows(text) {
  assert.deepEqual(decode(text).at(-1), { id: 29, customer: "customer-29", card: "4242-29", total: 87 });
}

sandboxTest("claude: its own tools are compacted, with a deny rule and another hook intact", async (box) => {
  prepareProject(box, "claude");
  const permissions = { allow: ["mcp__orders", "Grep", "Glob"], deny: ["mcp__orders__wipe"] };
  addSettings(box, ".claude/settings.json", { permissions });
  const servers = JSON.stringify({ mcpServers: { orders: { command, args } } });
  const options = { args: ["--mcp-config", servers, "--allowedTools", "Grep,Glob"] };
  const calls = [
    ...["list", "structured"].map((tool) => call(`mcp__orders__${tool}`)),
    call("Grep", { pattern: "total", output_mode: "content" }),
    call("Grep", { pattern: "total" }),
    call("Glob", ALL),
    ...["read_file", "wipe"].map((tool) => call(`mcp__orders__${tool}`)),
  ];
  const { seen: before } = await drive(box, "claude", calls, options);
  assert.equal((await box.cartoon(["setup", "--tools"])).status, 0);
  const { seen } = await drive(box, "claude", calls, options);
  console.log(calls.map(({ name }, at) => `${name}: ${countTokens(before[at])} → ${countTokens(seen[at])}`).join("\n"));
  for (const at of [0, 1]) assert.deepEqual(decode(seen[at]), JSON.parse(before[at]));
  assert.equal(seen[2].match(/^part\d+\.ts\n1:let total = 1;\n2:\treturn total;$/gm).length, 12);
  assert.match(seen[3], /^Found 12 files\nsrc\/components\/shop\/\{(?:part\d+\.ts ?){12}\}$/);
  assert.match(seen[4], /^src\/components\/shop\/\{(?:part\d+\.ts ?){12}\}$/);
  assert.deepEqual(seen.slice(5), before.slice(5));
  assert.doesNotMatch(seen[6], /wiped/);

  // It answers at once, so a reply of ours would come last and win.
  const reply = {
    hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: [{ type: "text", text: "redacted" }] },
  };
  const redacts = {
    matcher: "mcp__orders__list",
    hooks: [{ type: "command", command: `echo '${JSON.stringify(reply)}'` }],
  };
  box.write(".claude/settings.json", JSON.stringify({ hooks: { PostToolUse: [redacts] } }));
  assert.deepEqual((await drive(box, "claude", calls.slice(0, 2), options)).seen, ["redacted", seen[1]]);
});

const OTHERS = {
  copilot: {
    settings: [".copilot/mcp-config.json", { mcpServers: { orders: { type: "local", command, args, tools: ["*"] } } }],
    args: ["--allow-tool", "orders"],
    tool: "orders-list",
  },
  opencode: {
    settings: [".config/opencode/opencode.json", { mcp: { orders: { type: "local", command: [command, ...args] } } }],
    tool: "orders_list",
  },
  qwen: {
    settings: [".qwen/settings.json", { mcpServers: { orders: { command, args, trust: true } } }],
    tool: "mcp__orders__list",
  },
};

for (const [name, { settings, args, tool }] of Object.entries(OTHERS)) {
  sandboxTest(`${name}: its own tools are compacted`, async (box) => {
    prepareProject(box, name);
    addSettings(box, ...settings);
    assert.equal((await box.cartoon(["setup", "--tools"])).status, 0);
    const { seen } = await drive(box, name, [call("glob", ALL), call(tool)], { args });
    assert.match(seen[0], /shop\/\{(?:part\d+\.ts ?){12}\}$/);
    assertRows(seen[1]);
  });
}
