// Runs inside a network namespace, as drive.ts does, but lets the client end by itself, so that its transcript is whole.
// A step is a shell command, a call, or `{ script }` for Codex's script tool. A call with `subagent` steps starts one.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { APIS } from "./mock-model.ts";

const { argv, env, steps } = JSON.parse(process.argv[2]);
let subagent = { steps: [] };
let seen = [];

function reply(api, step, body) {
  const id = `call_${randomUUID().slice(0, 8)}`;
  const call = typeof step === "string" ? api.shell(step) : step?.script ? { name: "exec", input: {} } : step;
  let stream = api.reply(id, call);
  if (step?.script) {
    stream = stream.replace('"function_call"', '"custom_tool_call"')
      .replace('"arguments":"{}"', () => `"input":${JSON.stringify(step.script)}`);
  }
  if (step?.namespace) stream = stream.replace('"call_id"', `"namespace":"${step.namespace}","call_id"`);
  // "<session>" stands for the last command that outlasted its call.
  const session = [...body.matchAll(/(?:running with session ID |session_id\\":)(\d+)/g)].at(-1)?.[1];
  return stream.replace('\\"<session>\\"', session);
}

const server = createServer(async (request, response) => {
  const body = Buffer.concat(await Array.fromAsync(request)).toString();
  const api = Object.entries(APIS).find(([path]) => request.url.split("?")[0].endsWith(path))?.[1];
  if (!api) return response.writeHead(404).end();
  const sent = JSON.parse(body);
  const isSubagent = (sent.messages ?? sent.input)
    .some(({ role, content }) => role === "user" && JSON.stringify(content).includes("Do the subtask"));
  if (!isSubagent) {
    await subagent.promise;
    seen = api.results(sent);
  }
  const step = (isSubagent ? subagent.steps : steps).shift();
  if (step?.subagent) subagent = { steps: step.subagent, ...Promise.withResolvers() };
  response.writeHead(200, { "content-type": "text/event-stream" }).end(reply(api, step, body));
  if (isSubagent && !step) subagent.resolve();
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const url = `http://127.0.0.1:${server.address().port}`;
const withUrl = (value) => JSON.parse(JSON.stringify(value).replaceAll("<model>", url));
const [program, ...args] = withUrl(argv);
spawn(program, args, { env: withUrl(env), stdio: ["ignore", 2, 2], timeout: 80_000 }).on("exit", (status) => {
  process.stdout.write(JSON.stringify({ status, seen, left: steps.length }), () => process.exit());
});
