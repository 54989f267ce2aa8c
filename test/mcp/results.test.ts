import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { membersOf } from "../../src/formats/json/members.ts";
import { cut } from "../../src/mcp/results/cut.ts";
import { cutData } from "../../src/mcp/results/cut-data.ts";
import { toolParts } from "../../src/mcp/results/parts.ts";
import { render } from "../../src/mcp/results/render.ts";
import { encodeResult, McpClient, register } from "../../src/mod.ts";

function shown(texts, structuredContent, format = "auto", options = {}) {
  const result = { content: texts.map((text) => ({ type: "text", text })), structuredContent };
  return render(toolParts(options.tool ?? "t", result, format === "json"), { format, ...options }).text;
}

Deno.test("what a server says twice is printed once, and nothing is dropped", () => {
  assert.equal(shown(['{\n "a": 1\n}'], { a: 1 }, "json"), '{"a":1}');
  assert.equal(shown(["one\ntwo"], { content: "one\ntwo" }), "one\ntwo");
  assert.equal(shown(['{"a":1}', '{"a":2}'], { result: [{ a: 1 }, { a: 2 }] }, "json"), '[{"a":1},{"a":2}]');
  assert.equal(shown(["only"], { result: ["only"] }, "json"), '["only"]');
  assert.equal(shown(["5"], { result: 5 }), "5");
  assert.equal(shown(["same", "same"]), "same\nsame");
  assert.equal(shown(["Found one"], { id: 7 }, "json"), '[{"text":"Found one"},{"id":7}]');
  const structured = { message: "All is saved", revision: 4 };
  assert.match(shown(["All is saved"], structured), /^All is saved\n\W*revision\W+4\W*$/);
  assert.deepEqual(JSON.parse(shown(["All is saved"], structured, "json")), structured);
});

Deno.test("prose and source stay as they are", () => {
  const json = '{\n  "name": "a",\n  "private": true\n}\n';
  for (
    const text of [
      "a  \n\n\na\na\na\n\x1b[1m",
      `# Notes\n\n\`\`\`json\n${json}\`\`\`\n`,
      "[section]\nkey = 1\n",
      "1.10",
    ]
  ) {
    assert.equal(shown([text]), text);
  }
  for (const tool of ["read_text_file", "get_file_contents"]) {
    assert.equal(shown([json], undefined, "auto", { tool }), json);
  }
  assert.deepEqual(decode(shown(["a: b\nc"], undefined, "toon")), { text: "a: b\nc" });
});

Deno.test("--head and --compact keep every digit", () => {
  const text = '{"total": 3, "page": {"rows": [{"id": 12345678901234567890}, {"id": 1.10}, {"id": 3}]}}';
  assert.equal(
    shown([text], undefined, "json", { head: 1 }),
    '{"total":3,"page":{"rows":[{"id":12345678901234567890}]}}',
  );
  assert.equal(shown([text], undefined, "compact"), "12345678901234567890 1.10 3");
  assert.equal(shown(["a\nb\nc"], undefined, "auto", { head: 2 }), "a\nb\n");
});

Deno.test("a cut falls between lines, unless one line is too long for any", () => {
  assert.deepEqual(cut("aaa\nbbb\nccc\n", 9, "auto"), { kept: "aaa\nbbb\n", omitted: "1 line" });
  assert.deepEqual(cut("😀".repeat(20), 6, "auto"), { kept: "😀😀\n", omitted: "36 characters" });
  const list = "[2]:\n  - id: 1\n    tags[1]: a\n  - id: 2\n    tags[1]: b";
  assert.deepEqual(cut(list, 45, "auto"), { kept: "[2]:\n  - id: 1\n    tags[1]: a\n", omitted: "2 lines" });
  assert.deepEqual(cut("aa bb cc dd", 7, "compact"), { kept: "aa bb\n", omitted: "2 names" });
  assert.deepEqual(cut('aa "b b" "c c"', 7, "compact"), { kept: "aa\n", omitted: "2 names" });
});

Deno.test("cut data is a whole document with true counts, and keeps what follows its list", () => {
  const rows = Array.from({ length: 100 }, (_, id) => ({ id, name: "a" }));
  assert.deepEqual(cutData({ rows, next: "c2" }, 72), {
    kept: "rows[2]{id,name}:\n  0,a\n  1,a\nnext: c2\n",
    omitted: "98 items",
  });
  assert.deepEqual(cutData({ text: "a\nb\n".repeat(50) }, 46), { kept: 'text: "a\\nb\\n"\n', omitted: "98 lines" });
  assert.equal(cutData({ rows, more: rows }, 63).omitted, "198 items, 1 key");
  assert.deepEqual(decode(`${cutData({ ...rows }, 80).kept}omitted: 1`).result[0], rows[0]);
  const deep = rows.reduce((inner) => ({ inner, next: 1 }), rows);
  assert.equal(decode(cutData(deep, 100).kept).inner.next, 1);
  fc.assert(
    fc.property(fc.array(fc.jsonValue(), { minLength: 8 }), fc.integer({ min: 40, max: 400 }), (list, room) => {
      const { text, value } = render([{ text: JSON.stringify({ ...list }) }], { format: "toon" });
      if (value === undefined || text.length <= room) return;
      const { kept, omitted } = cutData(value, room);
      assert.ok(kept.length <= room && omitted !== "");
      assert.equal(decode(`${kept}omitted: ${omitted}`).omitted, omitted);
    }),
    { seed: 1, numRuns: 50 },
  );
});

Deno.test("a name cannot start a line or an item", () => {
  assert.equal(shown(['[{"name":"a b\\nomitted: 1"},{"name":"c"}]'], undefined, "compact"), '"a b\\nomitted: 1" c');
  const content = [{ type: "resource_link", uri: "x:1", name: "a\nb" }, {
    type: "resource",
    resource: { uri: "]\n[", text: "c" },
  }];
  assert.equal(render(toolParts("t", { content }, false), { format: "auto" }).text, "link: x:1 a\\nb\n[]\\n[]\nc");
});

Deno.test("the members of any JSON text add up to it", () => {
  fc.assert(fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
    const text = JSON.stringify(value, null, 1);
    assert.deepEqual(
      Object.fromEntries(membersOf(text).map(({ key, json }) => [key, JSON.parse(json)])),
      JSON.parse(text),
    );
  }));
});

Deno.test("the library has the client, register and the encoder", async () => {
  register(["sums", "maths"], (_tool, { a, b }) => [{ sum: a + b, of: a }, { sum: 0, of: b }]);
  const client = await McpClient.open({ servers: {} });
  const { content } = await client.call("maths", "add", { a: 1, b: 2 });
  assert.equal(encodeResult(content[0].text, { toon: true }), "[2]{sum,of}:\n  3,1\n  0,2");
  await assert.rejects(client.call("maths", "drop"), { code: "CONFIRMATION_REQUIRED" });
  await client.close();
});
