import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { ROOT, sandboxTest } from "./helpers/sandbox.ts";

const readme = readFileSync(`${ROOT}/README.md`, "utf8");

/** Node's own wording of a diff changes between its versions, and with it the numbers of the raw log's lines. */
const stable = (text) => text.replace(/^#.*\n/gm, "").replace(/^\d+:/gm, "");

sandboxTest("the README's examples print what it shows", async (box) => {
  const sessions = [...readme.matchAll(/```console\n([^]*?)```/g)].flatMap(([, block]) =>
    block.split(/^\$ /m).slice(1)
  );
  assert.equal(sessions.length, 3);
  for (const session of sessions) {
    const [, command, shown] = /^(.*)\n([^]*)/.exec(session);
    const env = { PATH: `${box.env.PATH}:${process.env.PATH}`, NODE_OPTIONS: "--test-reporter=tap" };
    assert.equal(stable((await box.sh(command, { cwd: `${ROOT}/examples/shop`, env })).stdout), stable(shown));
  }
});

Deno.test("the docs' links and npm scripts exist", () => {
  for (const page of ["README.md", "CONTRIBUTING.md", ...readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`)]) {
    const text = readFileSync(`${ROOT}/${page}`, "utf8");
    for (const [, link] of text.matchAll(/\]\((?!https:|#)([^)#]+)/g)) {
      assert.ok(existsSync(resolve(ROOT, dirname(page), link)), `${page}: ${link}`);
    }
  }
  for (const [, script] of readme.matchAll(/npm run ([\w:]+)/g)) assert.ok(script in manifest.scripts, script);
});
