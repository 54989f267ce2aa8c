import assert from "node:assert/strict";
import fc from "fast-check";
import { ADAPTERS } from "../../adapters/mod.ts";
import { countNewlines } from "../../src/lines/count-newlines.ts";
import { CueScanner } from "../../src/route/cue-scanner.ts";
import { blockOf } from "../helpers/pipeline.ts";

const scanner = new CueScanner(ADAPTERS);
const cues = ADAPTERS.flatMap(({ cues }) => cues).map((cue) => cue.replaceAll("\n", ""));

function check(line) {
  const expected = ADAPTERS.filter(({ cues }) => cues.some((cue) => `\n${line}\n`.includes(cue)));
  for (const prefix of ["", "2027-01-02T03:04:05.1234567Z "]) {
    const block = blockOf(`before\n${prefix}${line}\nafter\n`);
    if (block.text(1) === line) assert.deepEqual(new Set(scanner.scan(block, 1)), new Set(expected), line);
  }
}

Deno.test("every cue is found at every offset, and only where it stands", () => {
  for (const cue of cues) {
    for (const before of ["", "x", "é€"]) for (const after of ["", "y"]) check(before + cue + after);
    check(cue.slice(0, -1));
  }
  const parts = fc.array(fc.oneof(fc.constantFrom(...cues), fc.string({ maxLength: 3 })), { maxLength: 4 });
  fc.assert(fc.property(parts, (line) => check(line.join(""))), { seed: 1, numRuns: 2000 });
});

Deno.test("line breaks are counted among any bytes", () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(0, 0x09, 0x0a, 0x0b, 0x8a, 0xff), { size: "xlarge", maxLength: 600 }),
      (bytes) => {
        assert.equal(
          countNewlines(Buffer.from([1, ...bytes]).subarray(1)),
          bytes.filter((byte) => byte === 0x0a).length,
        );
      },
    ),
    { seed: 1 },
  );
});
