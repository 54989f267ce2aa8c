import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { createShop } from "./shop.ts";

export function modernShop() {
  const handler = createMcpHandler(() => createShop(true), { legacy: "reject" });
  return (request) => handler.fetch(request);
}

/** With sessions, which a test can drop as a restart would. */
export function legacyShop(sessions = new Map()) {
  return async (request) => {
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response("no such session", { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await createShop(false).connect(transport);
    return transport.handleRequest(request);
  };
}

/** The transport of 2024: one stream of events, and an address to post to. */
export function sseShop() {
  let transport;
  return async (request) => {
    if (request.url.endsWith("/messages")) {
      transport.onmessage(await request.json());
      return new Response(null, { status: 202 });
    }
    if (request.method !== "GET") return new Response("no", { status: 405 });
    const body = new ReadableStream({
      async start(stream) {
        const emit = (event, data) => stream.enqueue(Buffer.from(`event: ${event}\r\ndata: ${data}\r\n\r\n`));
        const send = (message) => Promise.resolve(emit("message", JSON.stringify(message)));
        await createShop(false).connect(transport = { start() {}, close() {}, send });
        emit("endpoint", "/messages");
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  };
}

/** A server behind OAuth, whose refresh tokens are good for one use. Raising `state.issued` expires the token. */
export function protectedShop(state) {
  const shop = modernShop();
  const issue = () => {
    state.refresh = `refresh-secret-${++state.issued}`;
    return Response.json({
      token_type: "Bearer",
      access_token: `access-secret-${state.issued}`,
      refresh_token: state.refresh,
    });
  };
  return async (request) => {
    const { origin, pathname, searchParams } = new URL(request.url);
    if (pathname === "/resource") return Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname === "/.well-known/oauth-authorization-server") {
      return Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        revocation_endpoint: `${origin}/revoke`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    }
    if (pathname === "/revoke") return new Response(null);
    if (pathname === "/register") {
      return Response.json({ ...await request.json(), client_id: "client" }, { status: 201 });
    }
    if (pathname === "/authorize") {
      return Response.redirect(`${searchParams.get("redirect_uri")}?code=granted&state=${searchParams.get("state")}`);
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await request.text());
      if (form.get("code") === "granted") return issue();
      state.refreshes++;
      return form.get("refresh_token") === state.refresh
        ? issue()
        : Response.json({ error: "invalid_grant" }, { status: 400 });
    }
    if (request.headers.get("authorization") === `Bearer access-secret-${state.issued}`) return shop(request);
    return new Response(null, {
      status: 401,
      headers: { "www-authenticate": `Bearer resource_metadata="${origin}/resource"` },
    });
  };
}
