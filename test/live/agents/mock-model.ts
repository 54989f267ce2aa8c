import { createServer } from "node:http";

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const plain = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const textOf = (content) => typeof content === "string" ? content : content.map(({ text }) => text).join("\n");

/** For each API: the tool results in a request, and the stream that calls the shell or, without a command, ends. */
const APIS = {
  "/messages": {
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
    reply: (id, command) =>
      named([
        {
          type: "message_start",
          message: { id: `msg_${id}`, role: "assistant", model: "mock", content: [], usage: USAGE },
        },
        {
          type: "content_block_start",
          index: 0,
          content_block: command ? { type: "tool_use", id, name: "Bash", input: {} } : { type: "text", text: "" },
        },
        {
          type: "content_block_delta",
          index: 0,
          delta: command
            ? { type: "input_json_delta", partial_json: JSON.stringify({ command }) }
            : { type: "text_delta", text: "done" },
        },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: command ? "tool_use" : "end_turn" }, usage: USAGE },
        { type: "message_stop" },
      ]),
  },
  "/chat/completions": {
    results: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
    reply(id, command) {
      const call = { name: "bash", arguments: JSON.stringify({ command, description: "Run it" }) };
      const delta = command
        ? { tool_calls: [{ index: 0, id, type: "function", function: call }] }
        : { content: "done" };
      const chunk = (choice) => ({
        id,
        object: "chat.completion.chunk",
        model: "mock",
        choices: [{ index: 0, ...choice }],
      });
      const last = chunk({ delta: {}, finish_reason: command ? "tool_calls" : "stop" });
      return `${plain([chunk({ delta: { role: "assistant", ...delta } }), last])}data: [DONE]\n\n`;
    },
  },
  "/responses": {
    results: ({ input }) =>
      input.filter(({ type }) => type === "function_call_output").map(({ output }) => textOf(output)),
    reply: (id, cmd) =>
      named([
        { type: "response.created", response: { id } },
        {
          type: "response.output_item.done",
          item: cmd
            ? {
              type: "function_call",
              call_id: id,
              name: "exec_command",
              arguments: JSON.stringify({ cmd, yield_time_ms: 30000 }),
            }
            : { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] },
        },
        { type: "response.completed", response: { id, usage: USAGE } },
      ]),
  },
  ":streamGenerateContent": {
    results: ({ contents }) =>
      contents.flatMap(({ parts }) => parts).flatMap(({ functionResponse: result }) =>
        result ? [result.response.output ?? `error: ${result.response.error}`] : []
      ),
    reply(_, command) {
      const part = command ? { functionCall: { name: "run_shell_command", args: { command } } } : { text: "done" };
      return plain([{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]);
    },
  },
};

/** A model on loopback that has its client run each command in turn. `seen` gets what it is shown of each. */
export async function startMockModel(commands) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request)).toString();
    const api = Object.entries(APIS).find(([path]) => request.url.split("?")[0].endsWith(path))?.[1];
    if (!api) return response.writeHead(404).end();
    const sent = JSON.parse(body);
    const results = api.results(sent);
    seen.push(...results.slice(seen.length));
    // A request without tools asks for a title or the like.
    const command = sent.tools?.length ? commands[results.length] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" }).end(api.reply(`call_${results.length}`, command));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
