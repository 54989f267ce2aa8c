import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CARTOON, until } from "../helpers/sandbox.ts";
import { allText, mcpTest } from "./mcp-test.ts";
import { protectedShop } from "./servers/http.ts";

mcpTest("a dangerous call is not sent without --destructive", async ({ configure, shop, ok, fails, seen }) => {
  configure({ shop: shop() });
  for (const call of ["delete_order", "tidy", "count force=true"]) {
    await fails("CONFIRMATION_REQUIRED", `call shop ${call}`);
    await ok(`call shop ${call} --destructive`);
    assert.equal(seen(`call ${call.split(" ")[0]}`), 1);
  }
});

mcpTest(
  "a project's servers run only while its file is the one that was trusted",
  async ({ box, shop, mcp, ok, fails, seen }) => {
    const write = (env) => box.write(".mcptoon.json", JSON.stringify({ mcpServers: { shop: shop("legacy", env) } }));
    write({});
    assert.match(await fails("TRUST_REQUIRED", "call shop count"), /cartoon mcp trust/);
    assert.match((await mcp("manifest")).stdout, /TRUST_REQUIRED/);
    assert.equal(seen("start"), 0);
    await ok("trust");
    await ok("call shop count");
    write({ CHANGED: "1" });
    await fails("TRUST_REQUIRED", "call shop count");
  },
);

mcpTest(
  "credentials reach the server and the caller, but no file and no error",
  async ({ box, configure, shop, listen, ok, fails }) => {
    const secret = 'tok-"9f8e7d6c';
    const url = listen((request) =>
      new Response(`bad ${request.headers.get("x-api-key")} at ${request.url}`, { status: 500 })
    );
    configure({
      shop: shop("legacy", { SHOP_TOKEN: "${MINE}" }),
      api: { url: `${url}?access_token=9f8e7d6c5b`, headers: { "X-Api-Key": "${MINE}" } },
    });
    const options = { env: { MINE: secret } };
    assert.equal(await ok("call shop variable name=SHOP_TOKEN", options), `${secret}\n`);
    const said = [
      await fails("PROCESS_DIED", "call shop crash", options),
      await fails("HTTP_ERROR", "call api echo password=9f8e7d6c-typed", options),
      await ok("list", options),
      allText(box.state),
      allText(join(box.home, ".cache")),
    ];
    assert.match(said[0], /out of stock, with \[redacted/);
    for (const text of said) assert.doesNotMatch(text, /9f8e7d6c/);
    assert.match(await fails("BAD_CONFIG", "call shop count"), /MINE is not set/);
  },
);

mcpTest(
  "OAuth: login stores the tokens, parallel calls refresh them once, logout ends it",
  async ({ box, configure, listen, ok, fails }) => {
    const state = { issued: 0, refreshes: 0 };
    configure({ shop: { url: listen(protectedShop(state)) } });
    assert.match(await fails("AUTH_REQUIRED", "call shop era"), /cartoon mcp login shop/);

    const login = box.start([CARTOON, "mcp", "login", "shop"]);
    await until(() => /^http.*\n/m.test(login.stderr));
    await (await fetch(/^http.*/m.exec(login.stderr)[0])).text();
    assert.equal((await login.done).stdout, "logged in to shop\n");
    const folder = join(box.state, "mcp/oauth");
    assert.deepEqual(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777), [0o600]);
    assert.equal(await ok("call shop era"), "modern\n");

    state.issued++;
    // Every other call has a background process of its own.
    await Promise.all([0, 1, 2, 3, 4, 5].map((n) => ok("call shop era", { env: n % 2 ? { NO_PROXY: "*" } : {} })));
    assert.equal(state.refreshes, 1);
    await ok(`call shop echo message=access-secret-${state.issued}`);
    await ok("logout shop");
    await fails("AUTH_REQUIRED", "call shop era");
    assert.doesNotMatch(allText(box.home), /-secret-/);
  },
);

mcpTest(
  "a handler answers for its names, falls through, and stands behind the gate",
  async ({ box, configure, shop, ok, fails, seen }) => {
    configure({ shop: shop() });
    box.write(
      join(box.home, ".config/cartoon/handlers/shop.ts"),
      `export const aliases = ["store"];
    export const tools = [{ name: "local", inputSchema: { properties: { id: { type: "string" } } } }];
    export default (tool: string, args: object) => {
      if (tool === "count") throw new Error("no counting");
      if (tool === "local" || tool === "wipe") return args;
    };`,
    );
    assert.equal(await ok("call store local id=7 --json"), '{"id":"7"}\n');
    await fails("CONFIRMATION_REQUIRED", "call store wipe");
    assert.match(await fails("HANDLER_ERROR", "call shop count"), /no counting/);
    assert.equal(seen("start"), 0);
    assert.equal(await ok("call store echo message=1.10"), "1.10\n");
    await fails("CONFIRMATION_REQUIRED", "call store tidy");
    assert.match(await ok("manifest"), /^shop: local echo /);
  },
);
