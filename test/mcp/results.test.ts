import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { membersOf } from "../../src/formats/json/members.ts";
import { cutNames, cutText } from "../../src/mcp/results/cut.ts";
import { cutData } from "../../src/mcp/results/cut-data.ts";
import { toolParts } from "../../src/mcp/results/parts.ts";
import { render } from "../../src/mcp/results/render.ts";
import { encodeResult, McpClient, register } from "../../src/mod.ts";

function shown(texts, structuredContent, format = "auto", options = {}) {
  const result = { content: texts.map((text) => ({ type: "text", text })), structuredContent };
  return render(toolParts(options.tool ?? "t", result, format), { format, ...options }).text;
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
    for (const format of ["auto", "toon"]) assert.equal(shown([json], { content: json }, format, { tool }), json);
  }
  const diff = 'Unstaged changes:\n@@ -1 +1,2 @@\n-a\n+"b"\n';
  assert.equal(shown([diff], undefined, "toon"), diff);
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

Deno.test("Python's rows are data", () => {
  const rows = String
    .raw`[{'id': 12345678901234567890, 'name': "it's", 'ok': True}, {'id': 1.10, 'name': 'a\n\xe9', 'ok': None}]`;
  assert.equal(shown([rows]), '[2]{id,name,ok}:\n  12345678901234567890,it\'s,true\n  1.10,"a\\né",null');
  assert.equal(
    shown([String.raw`[(1,), (b'\x00', Decimal('1.5')), (3, 4)]`], undefined, "json", { head: 2 }),
    String.raw`[[1],["b'\\x00'","Decimal('1.5')"]]`,
  );
  for (const text of ["['a'] and more", "[None None]", "{'a', 'b'}", "[<object at 0x1>]"]) {
    assert.equal(shown([text]), text);
  }
  assert.equal(shown([rows], undefined, "auto", { tool: "read_file" }), rows);
});

Deno.test("text is cut by importance, and each gap names its lines", () => {
  const lines = Array.from({ length: 2000 }, (_, n) => `- listitem [ref=e${n}]: Product ${n}`);
  lines[1200] = '- alert: "Error: the card was declined"';
  const text = `${lines.join("\n")}\n`;
  const { kept, omitted } = cutText(text, 20_000, { raw: text });
  assert.ok(kept.length <= 20_000 && kept.includes(lines[1200]), kept);
  const gaps = [...kept.matchAll(/^… \d+ lines? \(--lines (\d+)-(\d+)\)\n/gm)];
  assert.ok(gaps.length < 6, kept);
  assert.equal(
    gaps.reduce((text, [gap, from, to]) => text.replace(gap, `${lines.slice(from - 1, to).join("\n")}\n`), kept),
    text,
  );
  assert.equal(omitted, `${2000 - (kept.split("\n").length - 1 - gaps.length)} lines`);
  const long = cutText("😀 word ".repeat(9000), 20_000, { raw: "one line", isSource: true });
  assert.ok(long.kept.length > 15_000 && long.kept.length <= 20_000 && long.kept.isWellFormed());
  assert.equal(long.omitted, "parts of 1 line");
});

Deno.test("a cut list keeps the items that stand out, and counts nested ones", () => {
  const jobs = Array.from({ length: 900 }, (_, id) => ({ id, state: id === 700 ? "ERROR: disk full" : "done" }));
  const { kept, omitted } = cutData(jobs, 3000);
  assert.deepEqual(decode(kept).items.at(-1), jobs[700]);
  assert.equal(omitted, `${900 - decode(kept).items.length} items; the list ends with its items 701 that stand out`);

  const folder = (name) => ({
    name,
    children: Array.from({ length: 30 }, (_, n) => ({ name: `${n}.ts`, tags: ["a"] })),
  });
  const tree = ["a", "b", "c", "d"].map(folder);
  const cut = cutData(tree, 600);
  assert.equal(
    parseInt(cut.omitted) + cut.kept.match(/name: |\.ts/g).length - cut.kept.match(/name: \d/g)?.length,
    124,
  );
  assert.deepEqual(render([{ text: JSON.stringify(tree) }], { format: "auto", head: 1 }).omitted, [
    "93 items (90 nested)",
  ]);
});

Deno.test("a line of names is cut between them", () => {
  assert.deepEqual(cutNames("aa bb cc dd", 7), { kept: "aa bb\n", omitted: "2 names" });
  assert.deepEqual(cutNames('aa "b b" "c c"', 7), { kept: "aa\n", omitted: "2 names" });
});

Deno.test("cut data is a whole document with true counts, and keeps what follows its list", () => {
  const rows = Array.from({ length: 100 }, (_, id) => ({ id, name: "a" }));
  assert.deepEqual(cutData({ rows, next: "c2" }, 92), {
    kept: "rows[2]{id,name}:\n  0,a\n  1,a\nnext: c2\n",
    omitted: "98 items",
  });
  assert.deepEqual(cutData({ text: "a\nb\n".repeat(50) }, 66), { kept: 'text: "a\\nb\\n"\n', omitted: "98 lines" });
  assert.equal(cutData({ rows, more: rows }, 83).omitted, "198 items, 1 key");
  assert.deepEqual(decode(`${cutData({ ...rows }, 100).kept}omitted: 1`).result[0], rows[0]);
  const deep = rows.reduce((inner) => ({ inner, next: 1 }), rows);
  assert.equal(decode(cutData(deep, 120).kept).inner.next, 1);
  fc.assert(
    fc.property(fc.array(fc.jsonValue(), { minLength: 8 }), fc.integer({ min: 60, max: 400 }), (list, room) => {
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
  assert.equal(render(toolParts("t", { content }, "auto"), { format: "auto" }).text, "link: x:1 a\\nb\n[]\\n[]\nc");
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
