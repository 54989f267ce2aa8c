import { createServer } from "node:http";

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const plain = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const asFunction = ({ name, input }) => ({ name, arguments: JSON.stringify(input) });
const textOf = (content) => typeof content === "string" ? content : content.map(({ text }) => text).join("\n");

/**
 * For each API: the tool results in a request, the call of the shell tool for a command, and the stream that makes a
 * call or, without one, ends.
 */
export const APIS = {
  "/messages": {
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
    shell: (command) => ({ name: "Bash", input: { command } }),
    reply: (id, call) =>
      named([
        {
          type: "message_start",
          message: { id: `msg_${id}`, role: "assistant", model: "mock", content: [], usage: USAGE },
        },
        {
          type: "content_block_start",
          index: 0,
          content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
        },
        {
          type: "content_block_delta",
          index: 0,
          delta: call
            ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
            : { type: "text_delta", text: "done" },
        },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: USAGE },
        { type: "message_stop" },
      ]),
  },
  "/chat/completions": {
    results: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
    reply(id, call) {
      const delta = call
        ? { tool_calls: [{ index: 0, id, type: "function", function: asFunction(call) }] }
        : { content: "done" };
      const chunk = (choice) => ({
        id,
        object: "chat.completion.chunk",
        model: "mock",
        choices: [{ index: 0, ...choice }],
      });
      const last = chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" });
      return `${plain([chunk({ delta: { role: "assistant", ...delta } }), last])}data: [DONE]\n\n`;
    },
  },
  "/responses": {
    results: ({ input }) =>
      input.filter(({ type }) => type === "function_call_output").map(({ output }) => textOf(output)),
    shell: (cmd) => ({ name: "exec_command", input: { cmd, yield_time_ms: 30000 } }),
    reply: (id, call) =>
      named([
        { type: "response.created", response: { id } },
        {
          type: "response.output_item.done",
          item: call
            ? { type: "function_call", call_id: id, ...asFunction(call) }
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
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    reply(_, call) {
      const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "done" };
      return plain([{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]);
    },
  },
};

/** `<raw_file>` in a call stands for the last such path that the model has been shown. */
function withRawFile(call, seen) {
  const path = [...seen.join("\n").matchAll(/raw_file: ([^\s"\\]+)/g)].at(-1)?.[1];
  return JSON.parse(JSON.stringify(call).replaceAll("<raw_file>", path));
}

/**
 * A model on loopback that has its client take each step in turn: a shell command, or any call as `{ name, input }`.
 * `seen` gets what it is shown of each.
 */
export async function startMockModel(steps, onLastResult) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request)).toString();
    const api = Object.entries(APIS).find(([path]) => request.url.split("?")[0].endsWith(path))?.[1];
    if (!api) return response.writeHead(404).end();
    const sent = JSON.parse(body);
    const results = api.results(sent);
    seen.push(...results.slice(seen.length));
    if (seen.length === steps.length) return onLastResult();
    // A request without tools asks for a title or the like.
    const step = sent.tools?.length ? steps[results.length] : undefined;
    const call = step && withRawFile(typeof step === "string" ? api.shell(step) : step, seen);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(api.reply(`call_${results.length}`, call));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
