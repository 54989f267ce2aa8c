import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./sandbox.ts";

/** The code block of docs/harnesses.md whose first line has this text. */
export function harnessExample(text) {
  const blocks = [...readFileSync(join(ROOT, "docs/harnesses.md"), "utf8").matchAll(/^```\w+\n([^]*?)^```/gm)];
  const [, code] = blocks.find(([, code]) => code.split("\n")[0].includes(text)) ?? assert.fail(`no example ${text}`);
  return code;
}
