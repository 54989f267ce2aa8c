import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { pytestLog } from "../../scripts/sample-output.ts";
import { reduce } from "../../src/mod.ts";
import { encodeToon, parseDocument } from "../../src/formats/json/json-document.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

const users = Array.from({ length: 12 }, (_, id) => ({ id, name: `user${id}` }));
const table = `[12]{id,name}:\n${users.map(({ id, name }) => `  ${id},${name}\n`).join("")}`;
const shown = async (text, format) => (await reduce({ text, format, exitCode: 0 })).text;

Deno.test("a document and JSON Lines become TOON, and the text around them stays", async () => {
  assert.equal(
    await shown(`fetching\n${JSON.stringify(users, null, 2)}\n[done] ok\n`),
    `fetching\n${table}[done] ok\n`,
  );
  assert.equal(await shown(users.map((user) => `${JSON.stringify(user)}\n`).join("")), table);
  assert.equal(await shown(JSON.stringify(users)), table);
});

Deno.test("minified JSON is used where it is fewer tokens, unless TOON is forced", async () => {
  const nested = { a: [[{ b: [{ c: 1 }, [2]] }], { d: { e: { f: [[], [[3]]] } } }] };
  assert.equal(await shown(JSON.stringify(nested, null, 4)), `${JSON.stringify(nested)}\n`);
  assert.deepEqual(decode(await shown(JSON.stringify(nested, null, 4), "toon")), nested);
});

Deno.test("numbers keep their digits, keys their order, and duplicates their values", async () => {
  const text = '{\n  "z": 12345678901234567890,\n  "10": 1.10,\n  "2": [1e3, -0],\n  "__proto__": "x"\n}\n';
  assert.equal(await shown(text, "toon"), 'z: 12345678901234567890\n"10": 1.10\n"2"[2]: 1e3,-0\n__proto__: x\n');
  assert.ok((await shown(text, "json")).includes(text.replace(/\s/g, "")));
  assert.equal(await shown('{\n    "a": 1,\n    "b": { "c": 2 },\n    "a": 3\n}\n'), '{"a":1,"b":{"c":2},"a":3}\n');
});

Deno.test("equal rows are not merged, and what is not JSON is not touched", async () => {
  const rows = Array(9).fill({ status: "waiting for a worker", owner: "nobody" });
  assert.deepEqual(decode(await shown(JSON.stringify(rows, null, 2))), rows);
  const pretty = JSON.stringify(users, null, 2);
  for (
    const text of [pretty.slice(0, -9), pretty.replace('"id": 7', '"id": 07'), "[1 2]\n[ 50%] built\n[2027-01-02] up\n"]
  ) {
    assert.equal(await shown(text), text);
  }
});

Deno.test("a document of many lines is read, and comes back whole where it is cut off", async () => {
  const many = Array.from({ length: 3000 }, (_, id) => ({ id, name: "x" }));
  const pretty = JSON.stringify(many, null, 2);
  assert.deepEqual(decode(await shown(pretty)), many);
  const torn = `${pretty.slice(0, -20)}\n`;
  assert.equal(await shown(torn + "the connection was reset\n".repeat(9)), `${torn}the connection was reset (×9)\n`);
});

Deno.test("nesting past the limit is only minified", async () => {
  assert.equal(await shown(`${"[\n".repeat(5000)}${"]\n".repeat(5000)}`), `${"[".repeat(5000)}${"]".repeat(5000)}\n`);
});

Deno.test("any document comes back as the same value", async () => {
  const documents = fc.array(fc.jsonValue({ stringUnit: "grapheme" }), { minLength: 1 }).map((items) =>
    JSON.parse(JSON.stringify({ items }))
  );
  await fc.assert(
    fc.asyncProperty(documents, async (value) => {
      const text = JSON.stringify(value, null, 2);
      const auto = await shown(text);
      assert.deepEqual(auto.startsWith("{") ? JSON.parse(auto) : decode(auto), value);
      assert.deepEqual(JSON.parse(await shown(text, "json")).documents, [value]);
    }),
    { seed: 2, numRuns: 200 },
  );
});

const many = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `é ${id}` }));

Deno.test("a long document is read in blocks, and what follows it still reaches the adapters", async () => {
  const pretty = JSON.stringify(many, null, 2);
  for (const document of [pretty, pretty.replaceAll("\n", "\r\n"), pretty.replaceAll('"id"', '\x1b[34m"id"\x1b[0m')]) {
    const { text, reports } = await reduce({ text: `${document}\n${pytestLog()}`, exitCode: 0 });
    assert.deepEqual(decode(text.slice(0, text.indexOf("pytest: "))), many);
    assert.deepEqual(reports[0].counts, { passed: 40 });
  }
});

Deno.test("a long document that is torn or invalid comes back whole", async () => {
  const pretty = JSON.stringify(many, null, 2);
  for (const text of [pretty.slice(0, -30), pretty.replace('"id": 15000,', '"id": 15000,,'), `${pretty}]\n`]) {
    assert.equal(await shown(text), text);
  }
});

Deno.test("a large document takes the form that is fewer tokens, wherever its bulk is", async () => {
  const nested = many.slice(0, 3000).map(({ id }) => ({ spec: { ports: [[id], { a: [{ b: [id] }] }] } }));
  assert.equal(await shown(JSON.stringify(nested, null, 1)), `${JSON.stringify(nested)}\n`);
  const lopsided = [...nested.slice(0, 501), { many }, ...nested.slice(0, 499)];
  assert.deepEqual(decode(await shown(JSON.stringify(lopsided, null, 1))), lopsided);
});

Deno.test("a text is a document exactly where JSON.parse accepts it, and its numbers keep their digits", () => {
  const tokens = '{ } [ ] , : "a" "7" "\\"" " \\ 0 1 - . e 1.0 -0 0.0000001 0.000001 1e21 tr ue true null'.split(" ");
  const soup = fc.array(fc.constantFrom(...tokens, " ", "\n", "\x01"), { maxLength: 7 }).map((parts) => parts.join(""));
  const isJson = (text) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(soup, (inner) => {
      for (const text of [inner, `[${inner}]`, `{${inner}}`, `{"k":${inner}}`]) {
        assert.equal(parseDocument(text) !== undefined, isJson(text), text);
      }
    }),
    { seed: 3, numRuns: 20_000 },
  );
  fc.assert(
    fc.property(fc.stringMatching(/^-?(?:0|[1-9]\d{0,17})(?:\.0{0,8}\d{1,9})?(?:[eE][+-]?\d{1,3})?$/), (digits) => {
      assert.equal(encodeToon(parseDocument(`[${digits}]`).value), `[1]: ${digits}`);
    }),
    { seed: 3, numRuns: 5000 },
  );
});

Deno.test("JSON whose lines end with a bare carriage return loses none as a redraw", async () => {
  assert.equal(await shown(users.map((user) => `${JSON.stringify(user)}\r`).join("")), table);
  const numbers = { sizes: users.map(({ id }) => 1000 + id) };
  assert.deepEqual(decode(await shown(JSON.stringify(numbers, null, 2).replaceAll("\n", "\r"), "toon")), numbers);
  const long = JSON.stringify(many, null, 2).replaceAll("\n", "\r");
  assert.deepEqual(decode(await shown(long)), many);
  assert.equal((await shown(long.slice(0, -9))).replaceAll("\n", "\r").trimEnd(), long.slice(0, -9).trimEnd());
});

Deno.test("a body is found around curl's meter, wherever that breaks it", async () => {
  const heading = "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current\n" +
    "                                 Dload  Upload   Total   Spent    Left  Speed\n";
  const first = "\r  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0";
  const last = "\r100  1290  100  1290    0     0   419k      0 --:--:-- --:--:-- --:--:--  629k\n";
  const body = `${JSON.stringify(Array.from({ length: 30 }, (_, id) => ({ id, name: "ink pen" })), null, 2)}\n`;
  const { text: expected } = await reduce({ text: body });
  for (let at = 1; at <= body.length; at += 7) {
    const text = heading + first + body.slice(0, at) + last + body.slice(at);
    assert.equal((await reduce({ text })).text, expected, `at ${at}`);
  }
});

sandboxTest("JSON that would not fit a cap on memory arrives as it is, with the status", async (box) => {
  const wide = `[${"{},".repeat(20_000_000)}{}]\n`;
  const table = `[${'{"id":1234,"name":"pen"},'.repeat(380_000)}{"id":0,"name":"ink"}]\n`;
  box.tool("emit", 'cat "$1"; exit 3');
  const script = (name) => `ulimit -d 1048576; cartoon emit ${name} > out; echo $? $(head -c 8 out) $(wc -l < out)`;
  assert.equal((await box.sh(script(box.write("wide", wide)))).stdout, "3 [{},{},{ 1\n");
  assert.match((await box.sh(script(box.write("table", table)))).stdout, /^3 \[/);
});
