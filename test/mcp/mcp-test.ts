import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";

export const BUN = join(ROOT, "node_modules/.bin/bun");

export function serverCommand(file, ...args) {
  return [BUN, join(import.meta.dirname, "servers", file), ...args];
}

/** A zombie has ended too: in a container, nothing may be there to collect it. */
export function isAlive(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(Buffer.from(stdout).toString());
}

export function parentOf(pid) {
  return Number(Buffer.from(new Deno.Command("ps", { args: ["-o", "ppid=", "-p", String(pid)] }).outputSync().stdout));
}

/** The text of all files under a folder. */
export function allText(folder) {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }).map((path) => join(folder, path)) : [];
  return paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "utf8")).join("\n");
}

/** A sandbox test with helpers for `cartoon mcp`. Whatever it started is stopped at its end. */
export function mcpTest(name, body) {
  sandboxTest(name, async (box) => {
    const listeners = new AbortController();
    const logFile = join(box.folder, "shop.log");
    const split = (args) => typeof args === "string" ? args.split(" ") : args;
    const mcp = (args, options) => box.cartoon(["mcp", ...split(args)], options);
    const helpers = {
      box,
      mcp,
      configFile: join(box.home, ".mcptoon/config.json"),
      /** The stdout of a command that must succeed. */
      async ok(args, options) {
        const { status, stdout, stderr } = await mcp(args, options);
        assert.equal(status, 0, stderr);
        return stdout;
      },
      /** The stderr of a command that must fail with this code. */
      async fails(code, args, options) {
        const { status, stdout, stderr } = await mcp(args, options);
        assert.deepEqual([status, stdout, /^Error \[(\w+)\]: /.exec(stderr)?.[1]], [1, "", code], stderr);
        return stderr;
      },
      shop: (mode = "legacy", env = {}) => ({
        command: serverCommand("stdio.ts", mode),
        env: { SHOP_LOG: logFile, ...env },
      }),
      configure: (servers) => box.write(helpers.configFile, JSON.stringify({ servers })),
      /** How often the local shops have logged an event. */
      seen: (event) => existsSync(logFile) ? box.read(logFile).split("\n").filter((line) => line === event).length : 0,
      listen(handler) {
        const options = { hostname: "127.0.0.1", port: 0, signal: listeners.signal, onListen() {} };
        return `http://127.0.0.1:${Deno.serve(options, handler).addr.port}/mcp`;
      },
    };
    try {
      await body(helpers);
    } finally {
      await mcp("stop");
      listeners.abort();
    }
  });
}
