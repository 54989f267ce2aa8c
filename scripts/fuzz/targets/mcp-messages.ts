import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import { readArguments } from "../../../src/cli/mcp/call-operands.ts";
import { Flags } from "../../../src/cli/parse-flags.ts";
import { readList } from "../../../src/mcp/connection/ask.ts";
import { readMessage } from "../../../src/mcp/connection/messages.ts";
import { parseDocument } from "../../../src/formats/json/json-document.ts";
import { pythonAsJson } from "../../../src/formats/json/python-literal.ts";
import { isObject, tryParse } from "../../../src/formats/json/values.ts";
import { lineReader } from "../../../src/mcp/line-reader.ts";
import { cutData } from "../../../src/mcp/results/cut-data.ts";
import { cutText } from "../../../src/mcp/results/cut.ts";
import { toolParts } from "../../../src/mcp/results/parts.ts";
import { render } from "../../../src/mcp/results/render.ts";
import { checkArguments, withPairs } from "../../../src/mcp/tools/arguments.ts";
import { dangerOf } from "../../../src/mcp/tools/gate.ts";
import { withoutUnusedDefinitions } from "../../../src/mcp/tools/schema.ts";
import { destructiveSql } from "../../../src/mcp/tools/sql.ts";
import { searchTools } from "../../../src/mcp/tools/search.ts";
import { promptAsTool, signatureOf } from "../../../src/mcp/tools/signature.ts";
import type { Prompt, Tool, ToolResult } from "../../../src/mcp/types.ts";
import { reshape } from "../reshape.ts";
import { asJson, refusing, type Target } from "../target.ts";

const ROWS = { rows: [{ id: 1, name: "é", tags: ["a"] }, { id: 2, name: "b: c", tags: [] }], next: "x" };
const RESULTS = [
  { content: [{ type: "text", text: JSON.stringify(ROWS) }], structuredContent: ROWS },
  { content: [{ type: "text", text: 'Found:\n{"a":1}\n{"a":2}' }, { type: "text", text: "one\ntwo" }] },
  {
    content: [{ type: "image", data: "AAAA", mimeType: "image/png" }, { type: "resource_link", uri: "a:b", name: "c" }],
  },
  { content: [{ type: "resource", resource: { uri: "file:///a.json", mimeType: "text/plain", text: "[1, 2]" } }] },
];
const messageOf = (result: unknown) => JSON.stringify({ jsonrpc: "2.0", id: 1, result });

const TOOL = {
  name: "find",
  description: "Finds things.",
  annotations: { destructiveHint: false },
  inputSchema: {
    properties: {
      text: { type: "string" },
      count: { type: ["integer", "null"], default: 1 },
      tags: { type: "array", items: { enum: ["a", "b"] } },
      where: { anyOf: [{ $ref: "#/$defs/place" }, { const: "here" }] },
    },
    required: ["text"],
    $defs: { place: { allOf: [{ type: "object" }], properties: { inner: { $ref: "#/$defs/place" } } } },
  },
} as Tool;

function messagesIn(pieces: string[]): unknown[] {
  const messages: unknown[] = [];
  pieces.forEach(lineReader((line) => messages.push(readMessage(line))));
  return messages;
}

/** What passes between an MCP client and a server. */
export const MCP_MESSAGES: Target[] = [
  {
    name: "mcp-framing",
    samples: RESULTS.map(messageOf),
    damage: reshape,
    check(text, dice) {
      const good = messageOf({ content: [] });
      const stream = [dice.pick(["", "\ufeff"]) + good, text, good, ""].join(dice.pick(["\n", "\r\n"]));
      const messages = messagesIn(dice.pieces(stream));
      assert.deepEqual(messages, messagesIn([stream]));
      assert.deepEqual([messages[0], messages.at(-1)], [JSON.parse(good), JSON.parse(good)]);
      const { structuredText, structuredContent } = (messages[1] as { result?: ToolResult })?.result ?? {};
      assert.deepEqual(structuredText && JSON.parse(structuredText), structuredContent);
    },
  },
  {
    name: "mcp-results",
    samples: asJson(...RESULTS),
    damage: reshape,
    check(text, dice) {
      // The call has run, so whatever it gave has to be shown.
      const result = tryParse(text);
      if (!isObject(result)) return;
      const format = dice.pick(["auto", "toon", "compact", "json", "raw"] as const);
      const parts = toolParts("find", result, format);
      const { text: shown, value } = render(parts, { format, head: dice.pick([undefined, 1]) });
      assert.doesNotMatch(shown, /\[object|undefined/);
      if (format === "json") JSON.parse(shown);
      const room = 40 + dice.below(100);
      if (shown.length <= room) return;
      const { kept } = value === undefined ? cutText(shown, room, { raw: shown }) : cutData(value, room);
      assert.ok(kept.length <= room);
      if (value !== undefined) decode(kept, { strict: true });
    },
  },
  {
    name: "mcp-schemas",
    samples: asJson(TOOL, { name: "greet", arguments: [{ name: "who", required: true }] }),
    damage: reshape,
    async check(text) {
      const { items: [item] } = await readList(
        "tools/list",
        () => Promise.resolve({ tools: [tryParse(text)] }),
      ) as { items: (Tool & Prompt)[] };
      if (!item) return;
      for (const tool of [item, promptAsTool(item)]) {
        assert.doesNotMatch(signatureOf(tool), /\n|\[object|undefined/);
        const args = withPairs(
          {},
          [["text", "7"], ["count", "2"], ["tags", "a"], ["where", "{}"], ["other", ""]],
          tool,
        );
        await refusing(() => checkArguments(args, tool));
        assert.equal(Object.keys(args).length, 5);
        assert.ok(dangerOf(tool, { force: true }));
        assert.equal(
          signatureOf({ ...tool, inputSchema: withoutUnusedDefinitions(tool.inputSchema ?? {}) }),
          signatureOf(tool),
        );
        searchTools([{ server: "shop", item: tool }], "find");
      }
    },
  },
  {
    name: "mcp-sql",
    samples: [
      "SELECT 'a;b', \"c\" /* d */ FROM t -- e\n; UPDATE t SET a = $x$ f $x$",
      "DO $$ BEGIN DELETE FROM t; END $$",
    ],
    check(text) {
      assert.equal(destructiveSql(`DROP TABLE t;${text}`, true), "DROP");
    },
  },
  {
    name: "python-literal",
    samples: [String.raw`[{'id': 1, 'name': "it's", 'a': None, 'b': (1.5,), 'c': b'\x00', 'd': '\n\U0001f600'}]`],
    check(text) {
      const document = parseDocument(pythonAsJson(text.trim()) ?? "");
      if (document) JSON.parse(document.minified);
    },
  },
  {
    name: "mcp-arguments",
    samples: [
      '{"text":"a","count":12345678901234567890,"where":{"inner":{}}}',
      "count=007",
      'tags=["a"]',
      "where=here",
    ],
    damage: reshape,
    async check(text) {
      const given = text === "-" ? undefined : await refusing(() => readArguments([text, `text=${text}`], new Flags()));
      if (!given) return;
      const args = withPairs(given.args, given.pairs, TOOL);
      assert.equal(args.text, text, "text stays text");
      const json = tryParse(text);
      if (isObject(json)) assert.deepEqual(JSON.parse(JSON.stringify(args)), { ...json, text });
      dangerOf(TOOL, args);
      await refusing(() => checkArguments(args, TOOL));
    },
  },
];
