// Output that is read in the light of its command line, as wiring does.
import assert from "node:assert/strict";
import { reduce } from "../../../src/reduce.ts";
import { countTokens } from "../../../src/tokens/count-tokens.ts";
import { loadCases } from "../../fixtures/cases.ts";
import { recordedOutput } from "../../fixtures/reduce-case.ts";
import { assertReadable, type Target } from "../target.ts";

const FILES = ["src/shop/cart.ts", "src/shop/tax/rates-2.ts", "/home/me/my notes/a:b.md", "./Makefile"];
const HITS = ["12:  const total = 0;", "13-}", "40:\treturn a/b.py:3: x"];
const SEARCHES = ["grep -rn total .", "rg -n -C1 total", "git grep total", "find . -type f", "rg --files"];

/** A longer hit may be cut around its match. */
const WHOLE_HIT_CHARS = 500;

export const COMMAND_LINES: Target[] = [
  {
    name: "named-commands",
    // The first line is the command.
    samples: loadCases().map((fixture) => `${fixture.command}\n${recordedOutput(fixture)}`)
      .filter(({ length }) => length < 30_000),
    async check(sample, dice) {
      const [command, ...lines] = sample.split("\n");
      const text = lines.join("\n");
      const result = await reduce({ text, command, exitCode: dice.below(2), root: "/project", pointer: "logs 1" });
      assertReadable(result.reports);
      assert.ok(!result.changed || countTokens(result.text) < countTokens(text), "never larger");
    },
  },
  {
    name: "searches",
    samples: [
      FILES.flatMap((file) => HITS.map((hit) => `${file}${/\D/.exec(hit)}${hit}\n`)).join(""),
      FILES.flatMap((file) => ["", ".map", ".bak"].map((ending) => `${file}${ending}\n`)).join(""),
    ].map((sample) => sample.repeat(4)),
    async check(text, dice) {
      const result = await reduce({ text, command: dice.pick(SEARCHES), exitCode: 0, pointer: "logs 1" });
      const wordsOf = (lines: string[]) => new Set(lines.join("\n").match(/[A-Za-z\d]+/g));
      const shown = wordsOf([result.text]);
      const wanted = wordsOf(text.split("\n").filter(({ length }) => length < WHOLE_HIT_CHARS));
      assert.deepEqual([...wanted].filter((word) => !shown.has(word)), [], "every name, number and word stays");
    },
  },
];
