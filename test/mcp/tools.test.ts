import assert from "node:assert/strict";
import { checkArguments, withPairs } from "../../src/mcp/tools/arguments.ts";
import { dangerOf } from "../../src/mcp/tools/gate.ts";
import { signatureOf } from "../../src/mcp/tools/signature.ts";

const toolWith = (schema) => ({
  name: "t",
  inputSchema: { properties: { v: schema }, $defs: { Id: { type: "string" } } },
});

Deno.test("a value takes the type that its schema gives it", () => {
  const cases = [
    [{ type: "string" }, "007.10", '"007.10"'],
    [{ type: "string" }, '{"a":1}', '"{\\"a\\":1}"'],
    [{ $ref: "#/$defs/Id" }, "12", '"12"'],
    [{ allOf: [{ $ref: "#/$defs/Id" }] }, "true", '"true"'],
    [{ anyOf: [{ type: "string" }, { type: "null" }] }, "12", '"12"'],
    [{ type: ["string", "number"] }, "1.10", '"1.10"'],
    [{ type: ["string", "number"] }, "12", "12"],
    [{ enum: ["1", "2"] }, "1", '"1"'],
    [{ type: "number" }, "007.10", "7.10"],
    [{ type: "number" }, "-.5", "-0.5"],
    [{ type: "integer" }, "12345678901234567890", "12345678901234567890"],
    [{ type: "boolean" }, "False", "false"],
    [{ type: "array", items: { type: "string" } }, "12", '["12"]'],
    [{ type: "array" }, "[1,2]", "[1,2]"],
    [{ type: "object" }, '{"a":1}', '{"a":1}'],
    [{}, "007", '"007"'],
    [{}, "7", "7"],
  ];
  for (const [schema, text, json] of cases) {
    assert.equal(JSON.stringify(withPairs({}, [["v", text]], toolWith(schema)).v), json, JSON.stringify(schema));
  }
  const list = toolWith({ type: "array", items: { type: "integer" } });
  assert.deepEqual(withPairs({}, [["v", "1"], ["v", "2"]], list), { v: [1, 2] });
});

Deno.test("wrong arguments are named, and unknown ones pass where the schema lets them", () => {
  assert.throws(
    () => checkArguments({ v: "x" }, toolWith({ type: "integer" })),
    /v must be number, not string\nt\(v\?:integer\)/,
  );
  assert.throws(() => checkArguments({ v: "smal" }, toolWith({ enum: ["small"] })), /did you mean small/);
  assert.throws(
    () => checkArguments({ extra: 1 }, { name: "t", inputSchema: { additionalProperties: false } }),
    /no argument extra/,
  );
  assert.deepEqual(checkArguments({ extra: 1 }, toolWith({})), ["extra"]);
});

Deno.test("a signature ends for a schema that refers to itself", () => {
  const inputSchema = { type: "object", properties: { children: { type: "array", items: { $ref: "#" } }, any: true } };
  assert.equal(signatureOf({ name: "t", inputSchema }), "t(children?:{children?:object[], any?:any}[], any?:any)");
});

Deno.test("danger is judged by whole words, flags and hints", () => {
  for (
    const name of ["delete_user", "dropTable", "cache.purge", "WIPE-DISK", "killall", "HTTPDelete", "s3delete", "rm"]
  ) {
    assert.ok(dangerOf({ name, annotations: { destructiveHint: false } }), name);
  }
  for (
    const name of ["list_skills", "get_dropdown", "list_deleted", "swipe", "get_preset", "salesforce_query", "format"]
  ) {
    assert.equal(dangerOf({ name }, { force: false, confirm: "no" }), undefined, name);
  }
  for (const args of [{ force: true }, { confirm: "true" }, { options: { force: true } }]) {
    assert.ok(dangerOf({ name: "t" }, args));
  }
});
