import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { ROOT, until } from "../helpers/sandbox.ts";
import { BUN, isAlive, mcpTest, parentOf } from "./mcp-test.ts";

const counted = (stdout) => stdout.split(" ").map(Number);

mcpTest(
  "20 parallel first calls share one server, behind a private socket",
  async ({ box, configure, shop, ok, seen }) => {
    configure({ shop: shop() });
    const answers = await Promise.all(Array.from({ length: 20 }, () => ok("call shop count")));
    assert.equal(new Set(answers.map((answer) => counted(answer)[0])).size, 20);
    assert.equal(seen("start"), 1);
    const folder = join(box.state, "mcp");
    const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map((path) =>
      statSync(path).mode & 0o777
    );
    assert.deepEqual(modes, [0o700, 0o600]);

    assert.match(await ok("call shop count", { env: { OLDPWD: "/", SHLVL: "7" } }), /^21 /);
    assert.match(await ok("call shop count", { cwd: box.home }), /^1 /);
    assert.equal(await ok("call shop variable name=COLOUR", { env: { COLOUR: "red" } }), "red\n");
    await ok("stop");
    assert.equal(isAlive(counted(answers[0])[1]), false);
  },
);

mcpTest(
  "an idle server goes, with its children and the background process",
  async ({ box, configure, shop, ok, mcp }) => {
    configure({ shop: shop() });
    const server = counted(await ok("call shop count"))[1];
    const daemon = parentOf(server);
    box.configure("[mcp]\nidle_seconds = 1\n");
    const helper = Number(await ok("call shop helper"));
    await until(() => ![server, daemon, helper].some(isAlive));
    assert.deepEqual(readdirSync(join(box.state, "mcp")), []);
    assert.match((await mcp("call shop count")).stderr, /^cartoon: shop started afresh: it had been idle for 1 s\n$/);
  },
);

mcpTest("kill -9 during a call fails it once and leaves no server", async ({ configure, shop, ok, fails, seen }) => {
  configure({ shop: shop("stubborn") });
  const server = counted(await ok("call shop count"))[1];
  const failed = fails("CONNECTION_ERROR", "call shop hang");
  await until(() => seen("call hang") === 1);
  process.kill(parentOf(server), "SIGKILL");
  assert.match(await failed, /may have run/);
  configure({ shop: shop() });
  assert.match(await ok("call shop count"), /^1 /);
  await until(() => !isAlive(server));
  assert.equal(seen("call hang"), 1);
});

mcpTest(
  "another build replaces the background process, also from the sources",
  async ({ box, configure, shop, ok }) => {
    configure({ shop: shop() });
    let server = counted(await ok("call shop count"))[1];
    const upgraded = box.write("upgraded.ts", `import ${JSON.stringify(join(ROOT, "src/main.ts"))};`);
    for (const command of [[BUN, upgraded], [Deno.execPath(), "run", "-A", join(ROOT, "src/main.ts")]]) {
      const call = async () => counted((await box.start([...command, "mcp", "call", "shop", "count"]).done).stdout);
      const old = [server, parentOf(server)];
      server = (await call())[1];
      assert.deepEqual(await call(), [2, server]);
      await until(() => !old.some(isAlive));
    }
  },
);

mcpTest("calls go direct where the background process has no place", async ({ box, configure, shop, mcp }) => {
  configure({ shop: shop() });
  const file = box.write("a-file", "");
  const { status, stdout } = await mcp("call shop count", { env: { XDG_STATE_HOME: file, TMPDIR: file } });
  assert.deepEqual([status, counted(stdout)[0], isAlive(counted(stdout)[1])], [0, 1, false]);
});

mcpTest(
  "schemas are cached for five minutes, or until the server says otherwise",
  async ({ box, configure, shop, ok, seen }) => {
    configure({ shop: shop() });
    const folder = join(box.home, ".cache/cartoon/mcp");
    const file = () => join(folder, readdirSync(folder)[0]);
    const names = await ok("manifest");
    await ok("call shop count");
    assert.deepEqual([await ok("manifest"), seen("list")], [names, 1]);
    const spoilers = [
      () => utimesSync(file(), 0, Date.now() / 1000 - 301),
      () => box.write(file(), "[nul"),
      () => box.write(file(), '[{"name":"another shape"}]'),
      () => rmSync(folder, { recursive: true }),
    ];
    for (const [index, spoil] of spoilers.entries()) {
      spoil();
      assert.deepEqual([await ok("manifest"), seen("list")], [names, index + 2]);
    }
    await ok("call shop grow");
    assert.match(await ok("manifest"), /grown/);
  },
);

mcpTest("a server that starts afresh says why, and only four are kept", async ({ box, configure, shop, ok, mcp }) => {
  configure({ shop: shop() });
  const call = async (options) => {
    const { stdout, stderr } = await mcp("call shop count", options);
    return { pid: counted(stdout)[1], why: stderr.replace("cartoon: shop started afresh: ", "").trim() };
  };
  const first = await call();
  assert.deepEqual([first.why, (await call()).why], ["", ""]);
  // A list does not use up the notice.
  await ok("resources shop", { env: { COLOUR: "red" } });
  assert.equal((await call({ env: { COLOUR: "red" } })).why, "the environment changed (COLOUR)");
  const folders = ["a", "b", "c"].map((name) => join(box.project, name));
  let last;
  for (const [index, cwd] of folders.entries()) {
    mkdirSync(cwd);
    last = await call({ cwd });
    assert.equal(last.why, `the folder changed; the last call was in ${folders[index - 1] ?? box.project}`);
  }
  await until(() => !isAlive(first.pid));
  const status = (await ok("status")).trimEnd().split("\n");
  assert.equal(status.length, 4);
  assert.match(status[3], new RegExp(`^shop: pid ${last.pid}, idle \\d+ s, in ${folders[2]}$`));
  assert.match((await call()).why, /^only 4 copies/);
  await mcp("call shop crash");
  assert.equal((await call()).why, "shop exited with status 3");
  await ok("stop");
  assert.equal(await ok("status"), "no server is running\n");
  assert.equal((await call()).why, "it was stopped");
});

mcpTest("the background process answers a line that is no order, and goes on", async ({ box, configure, shop, ok }) => {
  configure({ shop: shop() });
  await ok("call shop count");
  const folder = join(box.state, "mcp");
  for (const line of ["{broken", "null", "7"]) {
    let received = "";
    const socket = connect(join(folder, readdirSync(folder)[0])).on("data", (bytes) => received += bytes);
    socket.write(`${line}\n`);
    await until(() => received.split("\n").length > 2).finally(() => socket.destroy());
    assert.equal(JSON.parse(received.split("\n")[1]).error.code, "CONNECTION_ERROR");
  }
  assert.match(await ok("call shop count"), /^2 /);
});
