import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";

const rule = (title: string, mark = "=") => ` ${title} `.padStart(41 + title.length / 2, mark).padEnd(80, mark);

async function run(body: string[]) {
  const lines = [rule("FAILURES"), rule("test_share", "_"), ...body, "1 failed in 0.01s"];
  const { reports, text } = await reduce({ text: lines.join("\n") + "\n", command: "pytest", exitCode: 1 });
  return { failures: reports[0].failures!, text };
}

const traceback = (line: number, error: string) => [
  "Traceback (most recent call last):",
  '  File "test_shop.py", line 10, in test_share',
  "    share(cents)",
  `  File "shop.py", line ${line}, in share`,
  `    return rate(${line})`,
  error,
];

const group = (message: string, members: string[][]) => [
  "  + Exception Group Traceback (most recent call last):",
  '  |   File "test_shop.py", line 9, in test_share',
  "  |     def test_share(cents):",
  `  | ExceptionGroup: ${message} (${members.length} sub-exceptions)`,
  ...members.flatMap((lines, index) => [
    `${index === 0 ? "  +-" : "    "}+---------------- ${index + 1} ----------------`,
    ...lines.map((line) => `    | ${line}`),
  ]),
  "    +------------------------------------",
];

const crash = (notes: string[], wrapper = "    def test_share(cents):") => [
  "test_shop.py:9: in test_share",
  wrapper,
  "test_shop.py:10: in test_share",
  "    share(cents)",
  "shop.py:3: in share",
  "    return rate()",
  ...["KeyError: 'rate'", ...notes].map((line) => `E   ${line}`),
];

const example = (cents: number) => ["Failing test case: test_share(", `    cents=${cents},`, ")"];
const MEMBERS = [
  [...traceback(3, "KeyError: 'rate'"), ...example(1001)],
  [
    ...traceback(4, "OSError: no table"),
    "",
    "During handling of the above exception, another exception occurred:",
    "",
    ...traceback(6, "ValueError: no rate"),
    ...example(0),
  ],
];

Deno.test("Hypothesis: each distinct failure has its own place, cause and example", async () => {
  const { failures, text } = await run([
    ...group("Hypothesis found 2 distinct failures.", MEMBERS),
    rule("Captured stdout call", "-"),
    "loading rates",
  ]);
  assert.deepEqual(
    failures.map(({ id, line, message, causes, output }) => [id, line, message, causes?.[0].message, output]),
    [
      ["test_share", 3, "KeyError: 'rate'", undefined, ["Failing test case: test_share(cents=1001)", "loading rates"]],
      ["test_share", 6, "ValueError: no rate", "OSError: no table", ["Failing test case: test_share(cents=0)"]],
    ],
  );
  assert.match(text, /^pytest: 1 failed$/m);
});

Deno.test("Hypothesis: a group that lacks some failures stays one, and a cause has its member's number", async () => {
  const { failures } = await run(group("Hypothesis found 17 distinct failures.", MEMBERS));
  assert.equal(failures.length, 1);
  assert.deepEqual(failures[0].details!.filter((line) => /^\d/.test(line)), [
    "1: KeyError: 'rate' at shop.py:3 < test_shop.py:10",
    "2: ValueError: no rate at shop.py:6 < test_shop.py:10",
    "2: caused by OSError: no table at shop.py:4 < test_shop.py:10",
  ]);
});

Deno.test("Hypothesis: a comment does not swallow the next argument", async () => {
  const call = (comment: string) => ["Failing test case: test_share(", `    a=0,  # ${comment}`, "    b=1,", ")"];
  assert.deepEqual((await run(crash(call("or any other generated value")))).failures[0].output, [
    "Failing test case: test_share(a=0 /* or any other generated value */, b=1)",
  ]);
  assert.deepEqual((await run(crash(call("new")))).failures[0].output, call("new").map((line) => line.trim()));
});

Deno.test("Hypothesis: the steps of a state machine stay apart", async () => {
  const steps = ["Falsifying example: <state machine>", "state = Till()", "state.pay(", "cents=1,", ")"];
  assert.deepEqual((await run(crash(steps))).failures[0].output, steps);
});

Deno.test("Hypothesis: an explicit example, under a wrapper without source", async () => {
  const notes = ["Failing explicit example: test_share(", "    cents=0,", ")"];
  const [failure] = (await run(crash(notes, "    ???"))).failures;
  assert.deepEqual(failure.output, ["Failing explicit example: test_share(cents=0)"]);
  assert.deepEqual(failure.frames!.map(({ line }) => line), [3, 10]);
});

Deno.test("Hypothesis: a suspected line is shown unless the trace has it", async () => {
  const heading = "These lines were always and only run by failing examples:";
  const explained = async (place: string) =>
    (await run(crash([...example(1), "Explanation:", `    ${heading}`, `        ${place}`]))).failures[0].output!
      .slice(1);
  assert.deepEqual(await explained("/app/shop.py:3"), []);
  assert.deepEqual(await explained("/app/workshop.py:3"), [`${heading} /app/workshop.py:3`]);
});
