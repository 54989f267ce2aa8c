import assert from "node:assert/strict";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { aggressive, clock, distinct, POINTER, refill, times, word } from "./logs.ts";

const FORMATS = {
  text: (n, level, message) => `${clock(n)} ${level} [api] ${message}`,
  python: (n, level, message) => `${clock(n).slice(0, 19).replace("T", " ")},123 - shop.api - ${level} - ${message}`,
  logfmt: (n, level, message) => `time=${clock(n)} level=${level.toLowerCase()} msg="${message}"`,
  json: (n, level, message) => JSON.stringify({ time: clock(n), level: level.toLowerCase(), msg: message }),
  pino: (n, level, msg) =>
    JSON.stringify({ level: { DEBUG: 20, INFO: 30, WARN: 40, ERROR: 50 }[level], time: 1.8e12 + n, msg }),
};

for (const [name, format] of Object.entries(FORMATS)) {
  Deno.test(`a service log in ${name} shrinks by 93% around its warning and its error`, async () => {
    const lines = times(156, (n) => format(n, n % 4 ? "INFO" : "DEBUG", `served request ${n} in ${n % 17} ms`));
    lines[100] = format(100, "WARN", "pool is nearly exhausted");
    lines[101] = format(101, "ERROR", "connection to db refused");
    const text = await aggressive(lines);
    assert.ok(text.includes(lines.slice(98, 104).join("\n")), text);
    assert.match(text, /^… 98 lines, 25 DEBUG, 73 INFO /);
    assert.deepEqual(refill(text, lines), lines);
    assert.ok(countTokens(text) <= 0.07 * countTokens(lines.join("\n")), `${countTokens(text)} tokens`);
  });
}

Deno.test("a whole stack trace stays, however long and repetitive", async () => {
  const info = (from) => times(80, (n) => FORMATS.text(from + n, "INFO", `tick ${n}`));
  for (
    const trace of [
      ["java.lang.IllegalStateException: no", ...times(150, (n) => `\tat shop.Cart.step${n}(Cart.java:${n})`)],
      [
        "Traceback (most recent call last):",
        ...times(60, (n) => [`  File "a.py", line ${n}, in f`, `    g(${n})`, "    ^^^^"]).flat(),
        "KeyError: 'a'",
      ],
      ["goroutine 1 [running]:", ...times(60, (n) => [`main.f${n}(0x${n})`, `\t/app/main.go:${n} +0x1d`]).flat()],
    ]
  ) {
    const record = [FORMATS.text(80, "WARN", "retrying"), ...trace];
    const text = await aggressive([...info(0), ...record, ...info(81)]);
    assert.ok(text.includes(record.join("\n")), text);
    assert.ok(!text.includes("tick 40"));
  }
});

Deno.test("near-duplicates become a template, and the odd ones stay", async () => {
  const lines = times(500, (n) => `GET /items/${n} status 200 in ${n % 9} ms`);
  assert.equal(await aggressive(lines), `GET <*> status 200 in <*> ms (×500)\nraw_log: ${POINTER}\n`);
  lines[200] = "GET /items/200 status 503 in 2 ms";
  lines[300] = "switching to the replica";
  const text = await aggressive(lines);
  assert.deepEqual(text.split("\n").filter((line) => !line.includes("<*>")).slice(0, 2), [lines[200], lines[300]]);
  assert.deepEqual(text.match(/(?<=×)\d+/g), ["200", "99", "199"]);
});

Deno.test("lines that differ in one word, or take turns, merge too", async () => {
  const names = distinct(40).map((line) => line.split(" ")[0]);
  assert.match(await aggressive(names.map((name, n) => `Fetching ${name} v1.${n}`)), /^Fetching <\*> <\*> \(×40\)\n/);
  const turns = times(100, (n) => n % 2 ? `uploaded part ${n} of the archive` : `hashing block ${n}`);
  assert.match(await aggressive(turns), /^hashing block <\*> \(×50\)\nuploaded part <\*> of the archive \(×50\)\n/);
});

Deno.test("failures that differ in their values stay apart, and the same one is counted", async () => {
  for (const failure of [(n) => `FAILED case ${n}: got ${n * 3}`, (n) => `could not parse row ${n}`]) {
    const failures = times(40, failure);
    assert.ok((await aggressive([...times(300, (n) => `step ${n} done`), ...failures])).includes(failures.join("\n")));
  }
  const same = await aggressive(times(300, (n) => FORMATS.text(n, "ERROR", "db is down")));
  assert.match(same, /Z ERROR \[api\] db is down \(×29\d\)/);
});

Deno.test("windows hold each error and the end", async () => {
  const lines = distinct(600);
  lines[200] = "Segmentation fault";
  lines[400] = "gcc -Werror: 0 errors";
  const text = await aggressive(lines);
  assert.ok(text.includes(lines.slice(198, 204).join("\n")) && text.includes(lines.slice(-10).join("\n")));
  assert.ok(!text.includes(lines[400]) && text.split("\n").length < 70);
  assert.deepEqual(refill(text, lines), lines);
});

Deno.test("prose, a list and a diff are left alone", async () => {
  const prose = distinct(200).map((words, n) =>
    `${n % 50 ? "So" : "Error:"} the ${words} of it failed, and INFO was lost.`
  );
  const paths = distinct(200).map((words) => `src/${words.replaceAll(" ", "/")}.ts`);
  const diff = ["--- a/x", "+++ b/x", "@@ -0,0 +1,100 @@", ...times(100, (n) => `+log("ERROR: INFO ${n}");`)];
  const manual = times(6, (n) => [
    `## Case ${word(n)}`,
    `This is what ${word(n)} prints when the disk is full:`,
    "```",
    ...times(8, (line) => `INFO wrote block ${line}`),
    "ERROR no space left",
    "```",
  ]).flat();
  for (const lines of [prose, manual, paths, diff, distinct(300)]) {
    assert.equal(await aggressive(lines), `${lines.join("\n")}\n`);
  }
});

Deno.test("a log too long to hold keeps its counts, its one error and its end", async () => {
  const lines = times(60_000, (n) => FORMATS.text(n, "INFO", `served request ${n}`));
  lines[20_000] = FORMATS.text(0, "ERROR", "disk is full");
  lines[40_000] = FORMATS.text(0, "INFO", "switching to the replica");
  const text = await aggressive(lines);
  assert.ok(text.includes(lines[20_000]) && text.includes(lines[40_000]) && text.includes(lines.at(-1)), text);
  assert.match(text, /^… 19998 INFO lines /);
  assert.ok(text.split("\n").length < 14, text);
  assert.deepEqual(refill(text, lines), lines);
  assert.match(await aggressive(times(60_000, (n) => `copied block ${n}`)), /^copied block <\*> \(×60000\)\nraw_log/);
});

Deno.test("data never becomes a template", async () => {
  for (
    const record of [
      (n) => `    "price_${n}": ${n * 3},`,
      (n) => `  {"id": ${n}, "state": "open"},`,
      (n) => `<item id="${n}">sold out</item>`,
      (n) => `${n},pen,${n * 3}`,
      (n) => `${n}\tpen\t${n * 3}`,
      (n) => `  ${n}.5,`,
    ]
  ) {
    const lines = times(40, record);
    assert.equal(await aggressive(lines), `${lines.join("\n")}\n`);
  }
});
