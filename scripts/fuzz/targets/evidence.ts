import assert from "node:assert/strict";
import { diffLines } from "../../../src/formats/diff.ts";
import { normalize } from "../../../src/report/normalize.ts";
import { assertReadable, type Target } from "../target.ts";

const PAGE = `<body>\n  <div\n    class="${"flex ".repeat(40)}"\n    role="dialog"\n  >\n    Sure?\n    <input\n` +
  `      name="a"\n    />\n  </div>\n</body>\n`;

/** What a failure may hold: a page, a diff and a chain of causes. */
export const EVIDENCE: Target[] = [{
  name: "evidence",
  samples: [PAGE, "├── diff:\n│   -one 1\n│   +one 2\n two\nCaused by: a.B: no\na.B: no\n"],
  check(text, dice) {
    const lines = text.split("\n");
    const others = lines.map(() => dice.pick(lines));
    const diff = diffLines(lines, others);
    const side = (without: string) => diff.filter((line) => line[0] !== without).map((line) => line.slice(1));
    assert.deepEqual([side("+"), side("-")], [lines, others]);
    const causes = lines.map((message) => ({ message }));
    const failure = { id: "t", message: "no", statement: lines, details: lines, output: others, diff, causes };
    assertReadable([normalize({ tool: "t", failures: [failure] }, "/project")]);
  },
}];
