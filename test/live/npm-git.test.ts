import assert from "node:assert/strict";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";
import { asNewMachine, assertWrapsTests, succeed } from "./release/built.ts";

sandboxTest("npm installs the committed repository as a working cartoon", async (box) => {
  // npm keeps this machine's settings and cache, which know the way to the build tools.
  const own = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  const env = { ...Object.fromEntries(own), TMPDIR: box.env.TMPDIR };
  await succeed(
    box,
    `npm install --global --allow-scripts=cartoon --prefix ${box.home}/.local git+file://${ROOT}`,
    env,
  );
  asNewMachine(box);
  assert.match(
    await succeed(box, "readlink -f $(command -v cartoon)"),
    /\/home\/\.local\/lib\/node_modules\/cartoon\//,
  );
  await assertWrapsTests(box);
});
