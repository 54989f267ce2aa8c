// Seeded property tests of the seven promises. FUZZ=<runs> makes them longer, with a fresh seed.
import assert from "node:assert/strict";
import fc from "fast-check";
import { loadCases } from "../scripts/fixtures/cases.ts";
import { recordedOutput } from "../scripts/fixtures/reduce-case.ts";
import { pytestLog } from "../scripts/sample-output.ts";
import { reduce } from "../src/mod.ts";
import { explainsFailure } from "../src/report/headline.ts";
import { countTokens } from "../src/tokens/count-tokens.ts";
import { sandboxTest } from "./helpers/sandbox.ts";

const fuzz = Number(process.env.FUZZ);
const check = (property, numRuns) =>
  fc.assert(property, fuzz ? { numRuns: Math.ceil(fuzz * numRuns / 100) } : { seed: 7, numRuns });

const LOGS = loadCases().map(recordedOutput).filter(({ length }) => length < 20_000).map((log) => log.split(/(?<=\n)/));
const pointer = "cartoon logs 412";

/** A stretch of a real tool's output. */
const stretch = fc.tuple(fc.nat(LOGS.length - 1), fc.nat(60), fc.nat(200)).map(([log, from, count]) =>
  LOGS[log].slice(from, from + count).join("")
);
const oddity = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.json(),
  fc.constantFrom("\n\n\n", "\r", "\r\n", "\x1b[31m", "\x1b[2K", "again and again and again\n".repeat(9)),
);
const output = fc.array(fc.oneof(stretch, oddity), { maxLength: 6 }).map((parts) => parts.join(""));

sandboxTest("1: the command runs as typed", (box) => {
  box.tool("probe", 'printf "%s\\0" "$@" "$VALUE" > seen; cat >> seen; exit "$STATUS"');
  const word = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("--raw", "-c", "--", "--help", "$(id)", "a b"),
  );
  return check(
    fc.asyncProperty(fc.array(word), word, word, fc.nat(255), async (args, VALUE, input, status) => {
      const run = await box.cartoon(["probe", ...args], { input, env: { VALUE, STATUS: String(status) } });
      assert.deepEqual([run.status, box.read("seen")], [status, [...args, VALUE, input].join("\0")]);
    }),
    20,
  );
});

Deno.test("2: an unknown line is never noise", () => {
  const unknown = fc.array(fc.constantFrom("zebra", "mirror", "10.1.2.3", "stale:", "(7)", "é"), { minLength: 1 }).map((
    words,
  ) => `note ${words.join(" ")}`);
  return check(
    fc.asyncProperty(fc.nat(LOGS.length - 1), fc.uniqueArray(unknown, { minLength: 1 }), async (log, lines) => {
      const { text } = await reduce({ text: `${lines.join("\n")}\n${LOGS[log].join("")}` });
      assert.ok(text.startsWith(`${lines.join("\n")}\n`), text);
    }),
    200,
  );
});

Deno.test("3: the exit status decides", () =>
  check(
    fc.asyncProperty(output, fc.integer({ min: 1, max: 255 }), async (text, exitCode) => {
      const result = await reduce({ text, exitCode, pointer });
      assert.ok(
        result.text === text || result.reports.some(explainsFailure) || result.text.includes(`exit: ${exitCode}\n`),
        result.text,
      );
      assert.equal(JSON.parse((await reduce({ text, exitCode, format: "json" })).text).exit, exitCode);
    }),
    200,
  ));

Deno.test("4: source stays source", () =>
  check(
    fc.asyncProperty(
      output,
      fc.constantFrom("cat a", "git diff", "git status --porcelain", "sed -n 1,99p a"),
      async (text, command) => {
        assert.equal((await reduce({ text, command, pointer })).text, text);
        const lines = text.split("\n");
        const hunk = `@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join("")}`;
        assert.ok((await reduce({ text: `${pytestLog()}${hunk}` })).text.includes(hunk));
      },
    ),
    100,
  ));

Deno.test("5: never larger", () =>
  check(
    fc.asyncProperty(
      output,
      fc.constantFrom("safe", "aggressive", "fold"),
      fc.nat(1),
      async (text, level, exitCode) => {
        const result = await reduce({ text, level, exitCode, pointer });
        assert.ok(result.text === text || countTokens(result.text) < countTokens(text));
      },
    ),
    300,
  ));

sandboxTest("6: whatever was left out is one command away", (box) => {
  box.tool("emit", "cat data");
  return check(
    fc.asyncProperty(output, fc.constantFrom("safe", "aggressive", "fold"), async (text, level) => {
      box.write("data", text);
      const { stdout } = await box.cartoon(["--compress", level, "emit"]);
      const command = stdout === text ? "cartoon logs --last" : /raw_log: (.*)\n$/.exec(stdout)[1];
      assert.equal((await box.sh(`cartoon ${command}`)).stdout, text);
    }),
    15,
  );
});

sandboxTest("7: under the shims, a file or another program gets the same bytes", async (box) => {
  box.tool("pytest", "cat data; echo warned >&2; exit 1");
  const BASH_ENV = box.write("shims.sh", (await box.cartoon(["shim", "print"])).stdout);
  const shape = fc.constantFrom(
    "pytest > got",
    "pytest 2>&1 | cat > got",
    'printf %s "$(pytest)" > got',
    "pytest | tail -3 > got",
    "bash -c pytest | cksum > got",
  );
  await check(
    fc.asyncProperty(output, shape, async (text, script) => {
      box.write("data", pytestLog() + text);
      const results = [];
      for (const env of [{}, { BASH_ENV }]) results.push([(await box.sh(script, { env })).status, box.read("got")]);
      assert.deepEqual(results[1], results[0]);
    }),
    15,
  );
  assert.match((await box.sh("pytest 2>&1", { env: { BASH_ENV } })).stdout, /raw_log/);
});
