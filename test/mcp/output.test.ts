import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@toon-format/toon";
import { CARTOON } from "../helpers/sandbox.ts";
import { mcpTest } from "./mcp-test.ts";
import { PIXEL } from "./servers/shop.ts";

mcpTest("a long result stops at a row, and the rest is one command away", async ({ box, configure, shop, ok, mcp }) => {
  configure({ shop: shop() });
  const cut = await ok("call shop rows n=1000");
  const [, omitted, id] = /\nomitted: (\d+) items\nraw_log: cartoon logs (\d+)\n$/.exec(cut);
  assert.ok(cut.length <= 4000 && cut.length > 3900);
  assert.equal(decode(cut).items.length + Number(omitted), 1000);
  const raw = await ok("call shop rows n=1000 --raw --max-chars 50");
  assert.equal((await box.cartoon(["logs", id])).stdout.trimEnd(), raw.trimEnd());
  const rows = JSON.parse(raw);
  assert.deepEqual(JSON.parse(await ok("call shop rows n=1000 --json --max-chars 50")), rows);
  assert.deepEqual(decode(await ok("--full call shop rows n=1000", { env: { MCPTOON_AGENT_TYPE: "claude" } })), rows);
  assert.ok((await ok("call shop rows n=1000 --max-chars 200")).length <= 200);

  const head = await mcp("call shop rows n=9 --head 2 --compact");
  assert.equal(head.stdout, "item-0 item-1\n");
  assert.match(head.stderr, /^omitted: 7 items\nraw_log: /);
  box.configure("keep_runs = 0\n");
  assert.match(await ok("call shop rows n=1000"), /item-999/);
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
    const { servers, tools } = JSON.parse(await ok("usage --json"));
    assert.deepEqual([servers[0].calls, servers[0].success], [8, "25%"]);
    assert.deepEqual(tools.map(({ tool, calls }) => [tool, calls]), [["shop:reply", 7], ["shop:rows", 1]]);
    assert.ok(tools[1].tokens_out < tools[1].tokens_in * 0.6);
  },
);
