import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@toon-format/toon";
import { CARTOON } from "../helpers/sandbox.ts";
import { mcpTest } from "./mcp-test.ts";
import { scriptedServer } from "./servers/scripted.ts";
import { PIXEL } from "./servers/shop.ts";

mcpTest("a long result stops at a row, and the rest is one command away", async ({ box, configure, shop, ok, mcp }) => {
  configure({ shop: shop() });
  assert.match(await ok("call shop rows n=1000"), /item-999,2997\n$/);
  const cut = await ok("call shop rows n=3000");
  const [, omitted, id] = /\nomitted: (\d+) items\nraw_log: cartoon logs (\d+)\n$/.exec(cut);
  assert.ok(cut.length <= 28_500 && cut.length > 28_000);
  assert.ok((await ok("call shop rows n=3000", { env: { COPILOT_CLI: "1" } })).length <= 20_000);
  assert.equal(decode(cut).items.length + Number(omitted), 3000);
  const raw = await ok("call shop rows n=3000 --raw");
  assert.equal((await box.cartoon(["logs", id])).stdout.trimEnd(), raw.trimEnd());
  const rows = JSON.parse(raw);
  assert.deepEqual(JSON.parse(await ok("call shop rows n=3000 --json")), rows);
  const json = await mcp("call shop rows n=3000 --json --max-chars 80");
  assert.deepEqual(JSON.parse(json.stdout), rows.slice(0, 2));
  assert.match(json.stderr, /^omitted: 2998 items\n/);
  assert.match(await ok("call shop rows n=3000 --raw --max-chars 300"), /^(?=[^]{100,300}$)[^]*\nomitted: \d+ lines\n/);
  assert.deepEqual(decode(await ok("--full call shop rows n=3000", { env: { MCPTOON_AGENT_TYPE: "claude" } })), rows);
  assert.ok((await ok("call shop rows n=1000 --max-chars 200")).length <= 200);

  const head = await mcp("call shop rows n=9 --head 2 --compact");
  assert.equal(head.stdout, "item-0 item-1\n");
  assert.match(head.stderr, /^omitted: 7 items\nraw_log: /);
  box.configure("keep_runs = 0\n");
  assert.match(await ok("call shop rows n=3000"), /item-2999/);
});

mcpTest("tools are listed, found and inspected", async ({ box, configure, shop, ok, fails }) => {
  configure({ shop: shop() });
  assert.equal(await ok("manifest --compact --head 2"), "shop:echo shop:count\n");
  assert.match(await ok("manifest --slim"), /^echo\(message:string, times\?:integer=1\)$/m);
  assert.deepEqual(JSON.parse(await ok("manifest --full --json")).shop[0].inputSchema.required, ["message"]);
  assert.equal(await ok("search catalogue entry"), "shop:rows() Lists the entries of the catalogue\n");
  assert.match(await ok("inspect shop echo"), /^# .*It changes nothing[^]*required/m);
  assert.match(await ok("inspect shop:tidy"), /needs --destructive/);
  assert.match(await fails("UNKNOWN_SERVER", "call shpo echo"), /did you mean shop/);
  assert.match(await fails("UNKNOWN_TOOL", "call shop ehco"), /did you mean echo/);
  assert.match(await fails("INVALID_ARGUMENTS", "call shop echo mesage=a"), /did you mean message[^]*echo\(message:/);
  assert.equal(await ok("call shop echo -", { input: '{"message":"piped"}' }), "piped\n");
  symlinkSync(CARTOON, join(box.bin, "mcptoon"));
  assert.equal((await box.sh("mcptoon call shop echo message=007.10")).stdout, "007.10\n");
});

mcpTest(
  "a picture is saved, a tool's error fails every format, and usage counts both",
  async ({ box, configure, shop, ok, fails }) => {
    configure({ shop: shop() });
    const reply = (result, ...flags) => ["call", "shop", "reply", JSON.stringify(result), ...flags];
    const picture = await ok(reply({ content: [{ type: "image", mimeType: "image/png", data: PIXEL }] }));
    assert.equal(box.read(/^image: (\/.*\.png)\n$/.exec(picture)[1]), "not quite a picture");
    for (const format of ["--full", "--toon", "--json", "--raw", "--compact", "--envelope"]) {
      const failure = { isError: true, content: [{ type: "text", text: "sold out" }] };
      assert.equal(await fails("TOOL_ERROR", reply(failure, format)), "Error [TOOL_ERROR]: sold out\n");
    }
    await ok("call shop rows n=20");
    assert.match(await ok("usage"), /^calls: 8\nfailed: 6\n/);
    const { servers, tools } = JSON.parse(await ok("usage --json"));
    assert.deepEqual([servers[0].calls, servers[0].success], [8, "25%"]);
    assert.deepEqual(tools.map(({ tool, calls }) => [tool, calls]), [["shop:reply", 7], ["shop:rows", 1]]);
    assert.ok(tools[1].tokens_out < tools[1].tokens_in * 0.6);
  },
);

mcpTest(
  "a server's instructions are shown, and a search is smaller than the manifest",
  async ({ configure, listen, ok }) => {
    const $defs = { Id: { items: { $ref: "#/$defs/Part" } }, Part: { type: "string" }, Unused: { $ref: "#/$defs/Id" } };
    const inputSchema = { properties: { id: { $ref: "#/$defs/Id" } }, $defs };
    const tools = Array.from(
      { length: 40 },
      (_, n) => ({ name: `page_step_${n}`, description: "Acts on a page.", inputSchema }),
    );
    configure({
      web: { url: listen(scriptedServer({ instructions: "Log in first.\nThen act.", "tools/list": { tools } })) },
    });
    const manifest = await ok("manifest");
    assert.equal(await ok("manifest web"), `${manifest}# Log in first.\n# Then act.\n`);
    assert.match(
      await ok("inspect web"),
      /^web:\n# Log in first\.\n# Then act\.\npage_step_0\(id\?:any\) Acts on a page\.\n/,
    );
    assert.deepEqual(Object.keys(JSON.parse(await ok("inspect web page_step_0 --json")).inputSchema.$defs), [
      "Id",
      "Part",
    ]);
    assert.doesNotMatch(await ok("inspect web page_step_0"), /Unused/);
    const found = await ok("search page step 7");
    assert.match(found, /^web:page_step_7\([^]*\nalso: web:page[^]*\nomitted: \d+ tools\n$/);
    assert.ok(found.length < manifest.length);
    assert.equal((await ok("search page --head 40")).split("\n").length, 41);
  },
);

mcpTest("--file gives an argument a file's text", async ({ box, configure, shop, ok, fails }) => {
  configure({ shop: shop() });
  const text = `{"a": 1.10}\r\n${"caf\u00e9 ".repeat(40_000)}\n`;
  box.write("long.txt", text);
  assert.equal(await ok("call shop echo --file message=long.txt --raw"), text);
  assert.match(await fails("INVALID_ARGUMENTS", "call shop echo --file message=none.txt"), /none\.txt cannot be read/);
  box.write("drop.sql", "-- tidy\nDROP TABLE orders;\n");
  await fails("CONFIRMATION_REQUIRED", "call shop echo --file message=drop.sql");
});
