import assert from "node:assert/strict";
import fc from "fast-check";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { loadCases } from "../../scripts/fixtures/cases.ts";
import { recordedOutput } from "../../scripts/fixtures/reduce-case.ts";
import { countTokens } from "../../src/tokens/count-tokens.ts";

const oracle = new Tiktoken(o200k);
const assertExact = (text) => assert.equal(countTokens(text), oracle.encode(text, [], []).length, JSON.stringify(text));

Deno.test("counts equal js-tiktoken's", () => {
  const fragment = fc.oneof(
    fc.string(),
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: "binary" }),
    fc.constantFrom(
      "\n",
      "\r\n",
      "  ",
      "\t",
      "'s",
      "'LL",
      "HTTPServer",
      "12345",
      "<|endoftext|>",
      "✓ ",
      "──",
      "\u00a0",
      "é",
    ),
    fc.tuple(fc.constantFrom("=", " ", "a", "A", "\n", "─"), fc.nat(150)).map(([unit, count]) => unit.repeat(count)),
  );
  fc.assert(fc.property(fc.array(fragment), (parts) => assertExact(parts.join(""))), { seed: 1, numRuns: 500 });
  for (const fixture of loadCases().filter((_, index) => index % 20 === 0)) {
    assertExact(recordedOutput(fixture).slice(0, 5000));
  }
});

Deno.test("the symbols that skip the Unicode classes are counted exactly too", () => {
  for (let code = 0x80; code < 0x2800; code += code < 0x100 || code >= 0x2000 ? 1 : 0x100) {
    assertExact(`a${String.fromCharCode(code)}B 1${String.fromCharCode(code)}2`);
  }
});

Deno.test("a long run of one character is counted, and approx is a quarter of the bytes", () => {
  assert.equal(countTokens("=".repeat(64_000)), 1000 * countTokens("=".repeat(64)));
  assert.equal(countTokens("ééé", "approx"), 2);
});
