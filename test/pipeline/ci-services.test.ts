import assert from "node:assert/strict";
import { blockOf } from "../helpers/pipeline.ts";

const STAMP = "2026-04-23T04:08:22.8180462Z ";

function rowsOf(lines) {
  const block = blockOf(`${lines.join("\n")}\n`);
  return lines.map((_, index) => block.row(index));
}

const bodies = (...lines) => rowsOf(lines).map(({ text }) => text);

Deno.test("each service's prefix comes off, and the line's own indentation stays", () => {
  for (
    const prefix of [
      STAMP,
      `${STAMP}##[error]`,
      `${STAMP}##[group]`,
      `test (ubuntu, 3.12)\tRun tests\t${STAMP}`,
      `build\tUNKNOWN STEP\t\ufeff${STAMP}`,
      "2026-09-24T17:23:52.851799Z 01O ",
      "2026-09-24T17:23:52.851799Z 00E+",
      "#12 0.345 ",
      `${STAMP}#7 102.3 `,
      "web-1  | ",
      "shop_db_1 | ",
    ]
  ) assert.deepEqual(bodies(`${prefix}  1 failed`), ["  1 failed"], prefix);
});

Deno.test("a marker is all prefix", () => {
  const markers = ["travis_fold:end:git.checkout", "section_end:1691389375:get_sources", `${STAMP}##[endgroup]`];
  assert.deepEqual(bodies(...markers, STAMP.trim(), "web-1  |"), ["", "", "", "", ""]);
});

Deno.test("a task's or container's name is a prefix once it has been announced", () => {
  assert.deepEqual(
    bodies("@a/ui:docs: x", "@a/ui:docs: cache miss, executing 1f", "@a/ui:docs:  FAIL a.ts", "@a/ui:docs:", "b:c: x"),
    ["@a/ui:docs: x", "cache miss, executing 1f", " FAIL a.ts", "", "b:c: x"],
  );
  assert.deepEqual(bodies("db  | x", "Attaching to db, api", "db   | ready", "db is up").slice(2), [
    "ready",
    "db is up",
  ]);
});

Deno.test("ordinary lines have no prefix", () => {
  const lines = [
    "2026-04-23T04:08:22.818Z INFO started",
    "#0  0x00007f in main ()",
    "#12 [build 2/4] RUN make",
    "src/a.c:12: error: x",
    "12 | let x = 1;",
    "ok  \texample.com/a\t0.01s",
    "",
  ];
  assert.deepEqual(bodies(...lines), lines);
});

Deno.test("a script of pnpm -r is a prefix once it has been announced", () => {
  const lines = ["apps/a docs:ci: x", "apps/a docs:ci$ jest", "apps/a docs:ci:  FAIL", "apps/a docs:ci:", "git log: x"];
  const expected = ["apps/a docs:ci: x", "$ jest", " FAIL", "", "git log: x"];
  assert.deepEqual(bodies(...lines), expected);
});

Deno.test("a prefix with a usual script needs no announcement, unless it could be a sentence", () => {
  const lines = ["apps/a test:ci: x", "web:build: x", "[@a/ui]: x", "cargo test: x", "[note]: x"];
  assert.deepEqual(bodies(...lines), ["x", "x", "x", "cargo test: x", "[note]: x"]);
});

Deno.test("a prefix names its task or container, and pnpm's also the folder", () => {
  const originOf = (...lines) => rowsOf(lines).at(-1).origin;
  for (const before of ["", STAMP, "#12 0.345 "]) {
    const script = originOf(`${before}apps/a test:ci$ jest`, `${before}apps/a test:ci: x`);
    assert.deepEqual(script, { name: "apps/a test:ci", isTask: true, folder: "apps/a" });
    assert.equal(originOf(`${before}web:build: cache miss`, `${before}web:build: x`).name, "web:build");
  }
  assert.deepEqual(["#12 0.345 x", "web-1  | x"].map((line) => originOf(line).isTask), [false, false]);
  for (const line of [`${STAMP}x`, `${STAMP}##[error]x`, "web:docs: x"]) assert.equal(originOf(line), undefined, line);
});
