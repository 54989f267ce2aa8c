import assert from "node:assert/strict";
import { aggressive, distinct, refill, shown, times } from "./logs.ts";

const REASON = "the lock file is out of date";
const noise = (from) => distinct(150, from).map((words, n) => n % 10 ? words : `error: ${words}`);
const failing = [...distinct(3, 9000), REASON];
const stamp = (line, n) => `2026-04-23T04:08:22.${String(n).padStart(7, "0")}Z ${line}`;
const behind = (prefix, lines) => lines.map((line) => prefix + line);

const actions = [
  ["setup", ["##[group]Run setup", "##[endgroup]", ...noise(0)]],
  ["check", ["##[group]Run check", "##[endgroup]", ...failing, "##[error]Process completed with exit code 1."]],
  ["upload", ["##[group]Run upload", "##[endgroup]", ...noise(1000)]],
];
const travis = (command, lines, exit) => [
  `travis_time:start:1\r\x1b[0K$ ${command}`,
  ...lines,
  `travis_time:end:1:duration=5\r\x1b[0KThe command "${command}" exited with ${exit}.`,
];
const gitlab = (stage, lines) => [`section_start:1:${stage}\r\x1b[0K`, ...lines, `section_end:2:${stage}\r\x1b[0K`];

const LOGS = {
  "GitHub Actions": actions.flatMap(([, lines]) => lines).map(stamp),
  "gh run view": actions.flatMap(([step, lines]) => behind(`build\t${step}\t`, lines.map(stamp))),
  Travis: [...travis("setup", noise(0), 0), ...travis("check", failing, 1), ...travis("upload", noise(1000), 0)],
  GitLab: [
    ...gitlab("get_sources", noise(0)),
    ...gitlab("step_script", failing),
    ...gitlab("after_script", noise(1000)),
    "ERROR: Job failed: exit code 1",
  ],
  "docker build": [
    ...behind("#4 0.123 ", noise(0)),
    "#5 [build 2/2] RUN check",
    ...behind("#5 1.500 ", failing),
    '#5 ERROR: process "check" did not complete successfully: exit code: 1',
    ...behind("#4 2.123 ", noise(1000)),
  ],
  "docker compose": [
    ...behind("db-1   | ", noise(0)),
    ...behind("web-1  | ", failing),
    "web-1 exited with code 1",
    ...behind("db-1   | ", noise(1000)),
  ],
  turbo: [
    ...behind("ui:build: ", ["cache miss, executing 1f", ...noise(0)]),
    ...behind("web:check: ", [
      "cache miss, executing 2e",
      ...failing,
      "ERROR: command finished with error: exited (1)",
    ]),
    ...behind("ui:build: ", noise(1000)),
  ],
};

for (const [service, lines] of Object.entries(LOGS)) {
  Deno.test(`the failing step comes first: ${service}`, async () => {
    for (const reduce of [aggressive, shown]) {
      const text = await reduce(lines, { maxTokens: 300 });
      assert.ok(text.includes(REASON), text);
    }
    assert.doesNotMatch(await aggressive(lines), /2026-|group\]|travis_|section_|#\d \d\./);
  });
}

Deno.test("at the safe level a line keeps its prefix", async () => {
  assert.equal(await shown(LOGS["GitHub Actions"]), `${LOGS["GitHub Actions"].join("\n")}\n`);
});

const compiled = ["a.c:3:9: error: ‘total’ undeclared", "    3 |   return total + shipping;", "      |          ^~~~~"];

Deno.test("compiler diagnostics become a table, and in a CI log their source fills a budget's spare room", async () => {
  const lines = [
    "##[group]Run make",
    "##[endgroup]",
    ...distinct(600),
    ...compiled,
    "##[error]Process completed with exit code 2.",
  ];
  const plain = await aggressive(lines.map(stamp));
  assert.match(plain, /errors\[1\].*\n.*a\.c:3.*undeclared/);
  assert.ok(!plain.includes("shipping"));
  assert.ok((await aggressive(lines.map(stamp), { maxTokens: 1500 })).includes(compiled.join("\n")));
  assert.ok(!(await aggressive(lines.slice(2, -1), { maxTokens: 1500 })).includes("shipping"));
});

Deno.test("a flood of report rows and a flood of error lines each leave room for the other", async () => {
  const diagnostics = distinct(900).map((words, n) => `src/f${n}.c:${n + 1}:1: error: ${words}`);
  for (const reason of ["could not reach the licence server", "Killed"]) {
    const text = await shown([...distinct(200, 1000), reason, ...distinct(200, 2000), ...diagnostics], { exitCode: 1 });
    assert.ok(text.includes(`${reason}\n`) && text.length <= 9000 && text.length > 8700, text);
  }
  const flood = times(900, (n) => `ERROR ${distinct(1, 5000 + n)}`);
  const text = await shown([...flood, ...diagnostics.slice(0, 20)], { exitCode: 1 });
  assert.match(text, /errors\[20\]/);
});

Deno.test("colour codes that gh has spelled out come off", async () => {
  const lines = distinct(20);
  const text = await aggressive(lines.map((line, n) => `build\ttest\t${stamp(`^[[31;1m${line}^[[0m`, n)}`));
  assert.ok(text.startsWith(`build\ttest\t${lines.join("\n")}\n`), text);
});

Deno.test("in a very long log, each later failed step keeps its end, and all else is counted", async () => {
  const filler = (from) => distinct(4500, from).map((words) => `${words} ${"x".repeat(100)}`);
  const step = (name, lines, fails) => [
    `##[group]Run ${name}`,
    "##[endgroup]",
    ...lines,
    ...fails ? [`${name} is out of date`, "##[error]Process completed with exit code 1."] : [],
  ];
  const names = ["lock", "docs", "cache", "schema"];
  const lines = names.flatMap((name, at) => step(name, filler(at * 4500), name !== "cache")).map(stamp);
  const text = await shown(lines, { maxTokens: 1500 });
  assert.deepEqual(text.match(/\w+(?= is out of date)/g), ["lock", "docs", "schema"]);
  assert.deepEqual(refill(text, lines), lines);
});
