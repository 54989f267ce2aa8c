import assert from "node:assert/strict";
import { CARTOON, sleep, until } from "../helpers/sandbox.ts";
import { allText, mcpTest } from "./mcp-test.ts";
import { protectedShop } from "./servers/http.ts";

/** A test with a protected shop. `state.intercept` may answer in its place, and `logIn` plays the user. */
function oauthTest(name, body) {
  mcpTest(name, (helpers) => {
    const state = { issued: 0, refreshes: 0, requests: [] };
    const shop = protectedShop(state);
    const url = helpers.listen(async (request) => {
      const { pathname, searchParams } = new URL(request.url);
      const form = new URLSearchParams(request.method === "GET" ? searchParams : await request.clone().text());
      state.requests.push({ pathname, form });
      return await state.intercept?.(pathname, () => shop(request), form) ?? shop(request);
    });
    helpers.configure({ shop: { url } });
    async function logIn() {
      const login = helpers.box.start([CARTOON, "mcp", "login", "shop"]);
      await until(() => /^(?:http|Error).*\n/m.test(login.stderr));
      const page = /^http.*/m.exec(login.stderr)?.[0];
      if (page) await (await fetch(page)).text();
      return login.done;
    }
    const sent = (path, field) =>
      state.requests.filter(({ pathname }) => pathname === path).map(({ form }) => form.get(field));
    return body({ ...helpers, state, url, logIn, sent });
  });
}

oauthTest("a refresh that outlasts the call is finished, and its token kept", async ({ state, logIn, ok, fails }) => {
  await logIn();
  state.issued++;
  state.intercept = async (path, answer) => {
    if (path !== "/token") return;
    const rotated = await answer();
    await sleep(2500);
    return rotated;
  };
  await fails("TIMEOUT", "call shop era --timeout 1.5");
  await ok("stop");
  assert.equal(await ok("call shop era"), "modern\n");
  assert.equal(state.refreshes, 1);
});

oauthTest("an issuer that is down does not ask for a login", async ({ state, logIn, ok, fails }) => {
  await logIn();
  state.issued++;
  state.intercept = (path) => path === "/token" ? new Response("down", { status: 503 }) : undefined;
  assert.doesNotMatch(await fails("HTTP_ERROR", "call shop era"), /mcp login/);
  state.intercept = undefined;
  assert.equal(await ok("call shop era"), "modern\n");
});

oauthTest("logout and remove revoke the tokens and delete them", async ({ box, state, logIn, sent, ok, mcp }) => {
  await logIn();
  await ok("logout shop");
  assert.deepEqual(sent("/revoke", "token").sort(), ["access-secret-1", "refresh-secret-1"]);
  await logIn();
  state.intercept = (path) => path === "/revoke" ? new Response(null, { status: 503 }) : undefined;
  const { stdout, stderr } = await mcp("remove shop");
  assert.match(stdout + stderr, /and logged out\n.*could not be revoked: .*503/);
  assert.equal(sent("/revoke", "token").length, 4);
  assert.doesNotMatch(allText(box.home), /-secret-/);
});

oauthTest("login refuses an issuer without PKCE, and an answer from another one", async ({ state, logIn, sent }) => {
  state.intercept = async (path, answer) =>
    path.endsWith("authorization-server")
      ? Response.json({ ...await (await answer()).json(), code_challenge_methods_supported: undefined })
      : undefined;
  assert.match((await logIn()).stderr, /^Error \[LOGIN_FAILED\].*PKCE/);
  assert.deepEqual(sent("/register", "any"), []);

  state.intercept = (path, _, form) =>
    path === "/authorize"
      ? Response.redirect(
        `${form.get("redirect_uri")}?error=call_us&iss=https://other.example&state=${form.get("state")}`,
      )
      : undefined;
  const { stderr } = await logIn();
  assert.match(stderr, /LOGIN_FAILED.*"iss"/);
  assert.doesNotMatch(stderr, /call_us/);
});

oauthTest("the resource is named even where the server has no metadata", async ({ state, url, logIn, sent, ok }) => {
  state.intercept = (path) => /resource/.test(path) ? new Response(null, { status: 404 }) : undefined;
  assert.equal((await logIn()).status, 0);
  state.issued++;
  await ok("call shop era");
  assert.deepEqual([...sent("/authorize", "resource"), ...sent("/token", "resource")], [url, url, url]);
});
