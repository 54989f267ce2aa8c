// A server whose answers a test sets, for what the SDK's servers would not send.

/**
 * `answers` has a result, or a function of the parameters, for each method. `calls` gets every message. With
 * `server/discover` among the answers, it is a server of the 2026 revision.
 */
export function scriptedServer(answers, calls = []) {
  const all = {
    initialize: {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } },
      serverInfo: { name: "scripted", version: "1" },
      instructions: answers.instructions,
    },
    "tools/call": { content: [{ type: "text", text: "ran" }] },
  };
  return async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method, params } = await request.json();
    calls.push({ method, params });
    if (id === undefined) return new Response(null, { status: 202 });
    const answer = answers[method] ?? all[method];
    if (!answer) return Response.json({ jsonrpc: "2.0", id, error: { code: -32601, message: "no such method" } });
    return Response.json({ jsonrpc: "2.0", id, result: typeof answer === "function" ? await answer(params) : answer });
  };
}
