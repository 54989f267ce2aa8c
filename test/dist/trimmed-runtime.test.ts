import assert from "node:assert/strict";
import { sandboxTest } from "../helpers/sandbox.ts";

const MODULES = "assert async_hooks buffer child_process crypto dgram dns events fs fs/promises http http2 https net " +
  "os path readline sqlite stream timers/promises tls url util v8 vm worker_threads zlib";

sandboxTest("an MCP handler in TypeScript still has Node's modules and the web's APIs", async (box) => {
  box.write(
    `${box.home}/.config/cartoon/handlers/probe.ts`,
    `import { createHash } from "node:crypto";
    import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
    export default async function (): Promise<string> {
      for (const name of "${MODULES}".split(" ")) await import("node:" + name);
      return [
        createHash("sha1").update("a").digest("hex").slice(0, 6),
        (await crypto.subtle.digest("SHA-1", new Uint8Array(1))).byteLength,
        brotliDecompressSync(brotliCompressSync("back")),
        await (await fetch("data:,fetched")).text(),
        (1234.5).toLocaleString("de"),
      ].join(" ");
    }`,
  );
  const { stdout, stderr } = await box.cartoon(["mcp", "call", "probe", "all"]);
  assert.deepEqual([stdout, stderr], ["86f7e4 20 back fetched 1.234,5\n", ""]);
});
