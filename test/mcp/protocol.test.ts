import assert from "node:assert/strict";
import { until } from "../helpers/sandbox.ts";
import { mcpTest, serverCommand } from "./mcp-test.ts";
import { legacyShop, modernShop, sseShop } from "./servers/http.ts";
import { scriptedServer } from "./servers/scripted.ts";

mcpTest(
  "each transport and generation lists, calls and fails alike",
  async ({ configure, shop, listen, ok, fails, seen }) => {
    configure({
      old: shop("legacy"),
      new: shop("modern"),
      "old-http": { url: listen(legacyShop()) },
      "new-http": { transport: "http", url: listen(modernShop()) },
      "old-sse": { type: "sse", url: listen(sseShop()) },
      "old-guessed": { url: listen(sseShop()) },
    });
    const lines = (await ok("manifest")).trimEnd().split("\n");
    assert.equal(lines.length, 6);
    await Promise.all(lines.map(async (line) => {
      const [server, names] = line.split(": ");
      assert.equal(
        names,
        "echo count era variable reply rows hang crash refuse ask helper grow delete_order tidy",
        line,
      );
      assert.equal(await ok(`call ${server} era`), server.startsWith("old") ? "legacy\n" : "modern\n");
      assert.match(await fails("PROTOCOL_ERROR", `call ${server} refuse --json`), /the till is closed/);
      assert.match(await fails("INPUT_REQUIRED", `call ${server} ask`), /Which size\?/);
    }));
    assert.equal(seen("start"), 2);
  },
);

mcpTest("resources and prompts are listed and read", async ({ configure, shop, ok, fails }) => {
  configure({ shop: shop("modern") });
  assert.equal(await ok("resources"), "shop:\nshop://hours (Opening hours)\n");
  assert.equal(await ok("resources read shop shop://hours"), "9 to 5\n");
  assert.equal(await ok("prompts shop"), "shop:\ngreet(customer:string)\n");
  assert.equal(await ok("prompt shop greet customer=007"), "[user]\nGreet 007\n");
  assert.match(await fails("INVALID_ARGUMENTS", "prompt shop greet"), /missing customer/);
  assert.match(await fails("UNKNOWN_PROMPT", "prompt shop gret"), /did you mean greet/);
});

mcpTest("a server that no SDK wrote is understood to the last digit", async ({ configure, ok, fails }) => {
  configure({ hand: { command: serverCommand("by-hand.ts") } });
  const exact = '{"id":12345678901234567890,"price":1.10}';
  assert.equal(await ok(["call", "hand", "mirror", exact, "--json"]), `${exact}\n`);
  assert.equal(await ok("call hand mirror id=12345678901234567890 --toon"), "id: 12345678901234567890\n");
  assert.match(await ok("call hand odd"), /hologram/);
  await fails("PROTOCOL_ERROR", "call hand broken");
});

mcpTest("a dead server is one line of the manifest", async ({ configure, shop, mcp, ok, listen }) => {
  configure({
    gone: { command: "no-such-program" },
    dying: { command: ["sh", "-c", "echo 'fatal: no licence' >&2; echo bye >&2; exit 4"] },
    mute: { command: ["sleep", "60"], timeout: 0.2 },
    page: { url: listen(() => new Response("<html>", { headers: { "content-type": "text/html" } })) },
    bad: { args: [] },
    shop: shop(),
  });
  const lines = (await ok("manifest")).trimEnd().split("\n");
  assert.deepEqual(lines.map((line) => /^\w+: (?:Error \[\w+\]|echo)/.exec(line)?.[0]), [
    "shop: echo",
    "gone: Error [CONNECTION_ERROR]",
    "dying: Error [PROCESS_DIED]",
    "mute: Error [TIMEOUT]",
    "page: Error [PROTOCOL_ERROR]",
    "bad: Error [BAD_CONFIG]",
  ]);
  assert.match(lines[2], /status 4: fatal: no licence$/);
  assert.equal((await mcp("manifest gone")).status, 1);
});

mcpTest(
  "a crash or a timeout fails the call, which is not sent again",
  async ({ configure, shop, ok, fails, seen }) => {
    configure({ shop: shop() });
    assert.match(await fails("PROCESS_DIED", "call shop crash --raw"), /status 3:\nout of stock/);
    assert.match(await ok("call shop count"), /^1 /);
    await fails("TIMEOUT", "call shop hang --timeout 0.5");
    await until(() => seen("cancelled") === 1);
    assert.match(await ok("call shop count"), /^2 /);
    assert.deepEqual([seen("call crash"), seen("call hang")], [1, 1]);
  },
);

mcpTest(
  "over HTTP a forgotten session is opened again, but a failed call is not resent",
  async ({ configure, listen, ok, fails }) => {
    const sessions = new Map();
    const shop = legacyShop(sessions);
    let fault;
    let calls = 0;
    configure({
      shop: {
        url: listen(async (request) => {
          if (!fault || !(await request.clone().text()).includes("tools/call")) return shop(request);
          calls++;
          return fault();
        }),
      },
    });
    assert.equal(await ok("call shop echo message=a"), "a\n");
    sessions.clear();
    assert.equal(await ok("call shop echo message=b"), "b\n");
    fault = () => new Response("overloaded", { status: 503 });
    assert.match(await fails("HTTP_ERROR", "call shop count"), /HTTP 503: overloaded/);
    fault = () => new Response(": bye\n\n", { headers: { "content-type": "text/event-stream" } });
    await fails("CONNECTION_ERROR", "call shop count");
    assert.equal(calls, 2);
  },
);

mcpTest("a tool's name cannot pass for another server's line", async ({ configure, ok }) => {
  configure({ hand: { command: serverCommand("by-hand.ts") } });
  assert.equal(await ok("manifest"), 'hand: mirror odd broken "a\\nother: b"\n');
  assert.equal(await ok("search other"), 'hand:"a\\nother: b"()\n');
});

mcpTest("an answer without end is refused, and the next call works", async ({ configure, listen, ok, fails }) => {
  const endless = (type) => {
    const shop = legacyShop();
    return listen(async (request) => {
      if (!(await request.clone().text()).includes("endless")) return shop(request);
      const body = new ReadableStream({ pull: (stream) => stream.enqueue(Buffer.alloc(1 << 20, "x")) });
      return new Response(body, { headers: { "content-type": type } });
    });
  };
  configure({
    hand: { command: serverCommand("by-hand.ts") },
    json: { url: endless("application/json") },
    stream: { url: endless("text/event-stream") },
  });
  await fails("ANSWER_TOO_LARGE", "call hand mirror endless=true");
  assert.equal(await ok("call hand mirror a=1"), "a: 1\n");
  for (const server of ["json", "stream"]) {
    await fails("ANSWER_TOO_LARGE", `call ${server} echo message=endless`);
    assert.equal(await ok(`call ${server} echo message=hi`), "hi\n");
  }
});

mcpTest(
  "a task that times out is cancelled, also without a background process",
  async ({ box, configure, listen, fails }) => {
    const calls = [];
    const answers = {
      "tools/list": { tools: [{ name: "slow", execution: { taskSupport: "required" } }] },
      "tools/call": { task: { taskId: "t1", status: "working" } },
      "tasks/result": () => new Promise(() => {}),
      "tasks/cancel": { taskId: "t1", status: "cancelled" },
    };
    configure({ web: { url: listen(scriptedServer(answers, calls)) } });
    const file = box.write("a-file", "");
    await box.cartoon(["mcp", "manifest"]);
    await fails("TIMEOUT", "call web slow --timeout 0.7");
    await fails("TIMEOUT", "call web slow --timeout 2", { env: { XDG_STATE_HOME: file, TMPDIR: file } });
    await until(() =>
      calls.filter(({ method, params }) => method === "tasks/cancel" && params.taskId === "t1").length === 2
    );
  },
);

mcpTest("escape codes in names and errors do not reach the terminal", async ({ box, configure, listen, mcp }) => {
  const odd = "a\x1b]0;title\x07\x9b2J\u202eb";
  const answers = {
    instructions: odd,
    "tools/list": {
      tools: [{ name: odd, description: odd, annotations: { destructiveHint: true } }, { name: "fail" }],
    },
    "tools/call": { isError: true, content: [{ type: "text", text: `\x1b[2mwaiting\x1b[22m\r\n${odd}` }] },
  };
  configure({ web: { url: listen(scriptedServer(answers)) }, [odd]: { command: odd } });
  box.write(".mcp.json", JSON.stringify({ mcpServers: { [`${odd}2`]: { command: "x" } } }));
  const lists = [
    "manifest",
    "manifest web",
    "manifest --json",
    "manifest --toon",
    "inspect web",
    "search title",
    "list",
  ];
  for (const command of [...lists, `call web ${odd}`, "call web fail", "call nobody x", "import --dry-run"]) {
    const { stdout, stderr } = await mcp(command);
    assert.match(stdout + stderr, /\\u001b\]0;title\\u0007\\u009b2J\\u202eb/, command);
    // deno-lint-ignore no-control-regex
    assert.doesNotMatch(stdout + stderr, /[\x07\r\x1b\x9b\u202e]|\[2m/, command);
  }
});
