import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { cuttableReports } from "../../src/report/cuttable-reports.ts";
import { mergeSideReport } from "../../src/report/merge-side-report.ts";
import { normalize } from "../../src/report/normalize.ts";
import { defaultCaps } from "../../src/report/table.ts";

const render = (...reports) =>
  cuttableReports(reports.map((report) => normalize({ tool: "t", ...report }, "/project")), defaultCaps(20), {
    follows: () => true,
  })
    .render().map(({ text }) => text).join("");
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

Deno.test("one cause is said once, and the odd one out has its own row", () => {
  const failures = times(
    40,
    (at) => ({ id: `t${at}`, file: "db.py", line: 9, message: `KeyError: '${at === 17 ? "b" : "a"}'` }),
  );
  assert.deepEqual(decode(render({ failures })).failures, [
    { loc: "db.py:9", id: "39 tests", msg: "KeyError: 'a'" },
    { loc: "db.py:9", id: "t17", msg: "KeyError: 'b'" },
  ]);
});

Deno.test("where values differ, several are shown, and the rest counted", () => {
  const text = render({
    failures: times(30, (at) => ({ id: `t[${at}]`, file: "a.py", line: 3, message: `assert ${at} == 99` })),
  });
  assert.match(
    text,
    /30 tests,assert 0 == 99\n.*\n# t\[1\]: assert 1 == 99\n[^]*t\[29\]: assert 29 == 99\n# … 24 more/,
  );
});

Deno.test("like assertions in different places stay apart", () => {
  const failures = times(12, (at) => ({ id: `t${at}`, file: "a.py", line: at + 1, message: `assert ${at} == 99` }));
  assert.equal(decode(render({ failures })).failures.length, 12);
});

Deno.test("paths are short, library frames go, and recursion is counted", () => {
  const frames = [
    { file: "/project/node_modules/x/i.js", line: 1 },
    { file: "file:///project/src/a.js", line: 2, name: "f" },
    ...times(500, () => ({ file: "/project/src/a.js", line: 5, name: "f" })),
    { file: "node:internal/run", line: 1 },
  ];
  const text = render({
    failures: [{ id: "x", message: "m", frames, output: ["at /project/a.js:1, cwd /project/tmp"] }],
  });
  assert.match(text, /"src\/a\.js:2",x,m\n# in f < src\/a\.js:5 f ×500\n# at a\.js:1, cwd \/project\/tmp\n$/);
});

Deno.test("a backslash stands as it was, and a long diff keeps its change", () => {
  const diff = times(300, (at) => at === 150 ? "-old" : at === 151 ? "+new" : ` same ${at}`);
  const text = render({ failures: [{ id: "x", message: "no C:\\temp\\new", diff }] });
  assert.match(
    text,
    /# no C:\\temp\\new\n# … 149 lines\n# {2}same 149\n# -old\n# \+new\n# {2}same 152\n# … 147 lines\n$/,
  );
});

Deno.test("errors come before warnings, and one message has all its places", () => {
  const unused = times(
    6,
    (at) => ({ severity: "warning", file: `m${at % 2}.c`, line: at + 1, message: `unused 'v${at}'` }),
  );
  const text = render({ diagnostics: [...unused, { severity: "error", file: "z.c", line: 1, message: "boom" }] });
  assert.match(
    text,
    /^t: "1 error, 6 warnings"\nerrors[^]*warnings[^]*\+5: m1\.c:2 'v1'; m0\.c:3 'v2';.* m1\.c:6 'v5'\n$/,
  );
});

Deno.test("many runs of one tool share a report", () => {
  assert.equal(render(...times(30, () => ({ counts: { passed: 2 } }))), 't: "30 runs, 60 passed"\n');
  assert.equal(render(...times(2, () => ({ counts: { passed: 2 } }))), "t: 2 passed\nt_2: 2 passed\n");
});

Deno.test("a side file gives the true counts and the failures that the text lacks", () => {
  const known = { id: "Cart::test_a", file: "a.py", line: 1, message: "from the text" };
  const side = {
    tool: "t",
    counts: { failed: 2, passed: 5 },
    failures: [{ id: "pkg.Cart.test_a", message: "x" }, { id: "test_b", message: "y" }],
  };
  const merged = mergeSideReport({ tool: "t", counts: { passed: 60 }, failures: [known] }, side);
  assert.deepEqual([merged.counts, merged.failures], [side.counts, [known, side.failures[1]]]);
});

Deno.test("a tool's text cannot forge a row or a count", () => {
  const hostile = fc.array(
    fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("\n", "\r", "\n  a,b,c", "\nt: 9 passed", '"', "\\", "\t", "#"),
    ),
    { maxLength: 6 },
  )
    .map((parts) => parts.join(""));
  const lines = fc.array(hostile, { maxLength: 3 });
  const failure = fc.record({
    id: hostile,
    file: hostile,
    message: hostile,
    details: lines,
    diff: lines,
    output: lines,
    phase: hostile,
  });
  fc.assert(
    fc.property(failure, hostile, (one, running) => {
      const decoded = decode(render({ counts: { failed: 1 }, failures: [one], running }), { strict: true });
      assert.deepEqual([decoded.t, decoded.failures.length], ["1 failed", 1]);
    }),
    { seed: 3, numRuns: 500 },
  );
});

Deno.test("long values are clipped around the places where they differ", () => {
  const value = (a, b) => `"${"ab".repeat(2000)}${a}${"c".repeat(3000)}${b}${"d".repeat(900)}"`;
  const [got, want] = [value("XYZ", "one"), value("XQZ", "two")];
  for (
    const failure of [
      { message: `Encode() = ${got}, want ${want}` },
      { message: `expected: <${got}> but was: <${want}>` },
      { message: "differ", details: [`left: ${got}`, `right: ${want}`] },
      { message: "differ", diff: [`- ${got}`, `+ ${want}`] },
    ]
  ) {
    const text = render({ failures: [{ id: "t", ...failure }] });
    assert.match(text, /…\[\d+ chars\]…[^]*bXYZc[^]*coned[^]*bXQZc[^]*ctwod/);
    assert.ok(text.length < 1000);
  }
});

Deno.test("a change of length in long values does not hide the next difference", () => {
  const items = (from) => times(100, (at) => `item ${from + at}`).join(", ");
  const value = (a, b) => `[${items(0)}, ${a}, ${items(100)}, ${b}, ${items(200)}]`;
  for (const [got, want] of [["pen", "fountain pen"], ["fountain pen", "pen"], ["ink", "paper"]]) {
    const details = [`left: ${value(got, "red")}`, `right: ${value(want, "blue")}`];
    const text = render({ failures: [{ id: "t", message: "differ", details }] });
    assert.match(text, new RegExp(`left: .*, ${got}, .*, red, .*\\n# right: .*, ${want}, .*, blue, `));
    assert.ok(text.length < 900, text);
  }
});

Deno.test("a line that a test repeats is counted", () => {
  const output = [...times(5, () => "retrying"), "gave up"];
  assert.match(render({ failures: [{ id: "t", message: "no", output }] }), /# retrying \(×5\)\n# gave up\n/);
});

Deno.test("one message with a different suggestion at each place is said once", () => {
  const diagnostics = times(3, (at) => ({
    severity: "warning",
    file: "a.rs",
    line: at + 1,
    message: "use a slice",
    details: [`help: change this to: fn f${at}(v: &[u8])`],
  }));
  assert.match(
    render({ diagnostics }),
    /"a.rs:1",use a slice\n# help: change this to: fn f0.*\n# a.rs:2: fn f1.*\n# a.rs:3: fn f2/,
  );
});

Deno.test("a change in a nested structure shows the key that it stands under", () => {
  const address = (
    key,
    zip,
  ) => [`    "${key}": {`, '      "a": 1,', '      "b": 2,', '      "c": 3,', ...zip, "    },"];
  const changed = ['-     "zip": 2,', '+     "zip": 1,'];
  const diff = ["  {", ...address("billing", []), ...address("shipping", changed), ...address("work", []), "  }"];
  const notes = render({ failures: [{ id: "x", message: "m", diff }] }).match(/(?<=^# ).*/gm);
  assert.deepEqual(notes, ["… 6 lines", ...address("shipping", changed).slice(0, -1), "… 7 lines"]);
});

Deno.test("a few places beyond the cap are listed, not counted", () => {
  const diagnostics = times(15, (at) => ({ severity: "warning", file: `f${at}.js`, line: 3, message: "m" }));
  assert.match(render({ diagnostics }), /f13\.js:3 f14\.js:3\n$/);
});

Deno.test("short lines of output that all differ are all shown", () => {
  const output = [..."abcdefghijklmnopqrst"].map((name) => `${name} = 1`);
  assert.deepEqual(render({ failures: [{ id: "x", message: "m", output }] }).match(/(?<=^# ).*/gm), output);
});

Deno.test("values that recur by chance in a table of cases share its row, and its suite is said once", () => {
  const failures = [..."aabbc"].map((value, at) => ({
    id: `url > t${at}`,
    file: "a.js",
    line: 3,
    message: `got '${value}'`,
  }));
  assert.match(
    render({ failures }),
    /5 tests,got 'a'\n# url > t0, url > t1\n# t2, t3: got 'b'\n# t4: got 'c'\n$/,
  );
});

Deno.test("the odd one out keeps its row beside two frequent values", () => {
  const failures = times(
    41,
    (at) => ({ id: `t${at}`, file: "a.js", line: 3, message: `got '${at === 20 ? "c" : "ab"[at % 2]}'` }),
  );
  assert.deepEqual(decode(render({ failures })).failures.map(({ id }) => id), ["20 tests", "20 tests", "t20"]);
});

Deno.test("many frequent values at one place are one cause", () => {
  const failures = times(50, (at) => ({ id: `t${at}`, file: "a.py", line: 3, message: `bad key b'k${at % 10}'` }));
  assert.deepEqual(decode(render({ failures })).failures.map(({ id }) => id), ["50 tests"]);
});

Deno.test("files that fail as a whole are counted as files, and each is named", () => {
  const file = (at) => ({
    id: "",
    testFile: `t${at}.py`,
    message: "ImportError: no x",
    frames: [{ file: "lib.py", line: 1 }, { file: `t${at}.py`, line: 2 }],
  });
  assert.match(render({ failures: times(3, file) }), /,3 files,.*\n# t0\.py, t1\.py, t2\.py\n# at t0\.py:2\n$/);
  assert.match(render({ failures: times(30, file) }), /,30 files,.*\n# 30 files; first t0\.py\n/);
});

Deno.test("a row counts its failures too, where they are more than its tests", () => {
  const failures = [..."aab"].map((id) => ({ id, file: "a.js", line: 3, message: "no" }));
  assert.equal(decode(render({ failures })).failures[0].id, "3 failures in 2 tests");
});

Deno.test("a string with quotes or a last backslash in it is one value", () => {
  for (
    const value of [(word) => `"no \\"${word}\\" here"`, (word) => `'no \\'${word}\\''`, (word) => `"C:\\${word}\\"`]
  ) {
    const failures = [..."abcdef"].map((id) => ({ id, file: "a.go", line: 3, message: `got ${value(id)}` }));
    assert.deepEqual(decode(render({ failures })).failures.map(({ id }) => id), ["6 tests"]);
  }
});

Deno.test("the values that are shown for a cause come from each suite that it reaches", () => {
  const suite = (at) => at < 20 ? "parse" : at < 24 ? "join" : at < 28 ? "resolve" : "format";
  const failures = times(30, (at) => ({ id: `${suite(at)} > t${at}`, file: "a.js", line: 3, message: `got ${at}` }));
  assert.deepEqual(render({ failures }).match(/(?<=^# )\w+ > \w+/gm), [
    "parse > t1",
    "join > t20",
    "resolve > t24",
    "format > t28",
    "format > t29",
  ]);
});

Deno.test("one cause at two assertions has one row, with both places and its examples once", () => {
  const failures = [468, 479].flatMap((line) =>
    times(20, (at) => ({ id: `t${at}`, file: "a.js", line, message: `got '${at}'` }))
  );
  const text = render({ counts: { failed: 40 }, failures });
  assert.match(text, /"a\.js:468",40 tests,got '0'\n# also at a\.js:479; first t0\n/);
  assert.equal(text.match(/got '1'/g).length, 1);
});

Deno.test("errors that differ only in the suggested code share their labels and its lead", () => {
  const diagnostics = ["a", "b"].map((name, at) => ({
    severity: "error",
    file: "a.rs",
    line: at + 1,
    message: "mismatched types",
    details: ["expected `usize`", `help: convert the \`u32\`: ${name}.into()`],
  }));
  assert.match(
    render({ diagnostics }),
    /\n# expected `usize`\n# help: convert the `u32`: a\.into\(\)\n# a\.rs:2: b\.into\(\)\n$/,
  );
});

Deno.test("what a cause's tests printed is not repeated for another time, port or caller", () => {
  const failures = times(3, (at) => ({
    id: `t${at}`,
    file: "a.go",
    line: 3,
    message: "EOF",
    output: [`10:00:0${at} panic serving 127.0.0.1:4000${at}: index ${at >> 1}`, `at b.go:9 load < a.go:${at} t${at}`],
  }));
  assert.match(
    render({ failures }),
    /\n# t0, t1, t2\n.*\n.*\n# t2: 10:00:02 panic serving 127\.0\.0\.1:40002: index 1\n$/,
  );
});

Deno.test("errors that differ in a value are all listed, with each file said once", () => {
  const diagnostics = times(
    90,
    (at) => ({ severity: "error", file: `f${at >> 1}.ts`, line: at + 1, message: `no 'v${at}'` }),
  );
  assert.match(render({ diagnostics }), /; f44\.ts:89 'v88'; :90 'v89'\n$/);
});

Deno.test("errors outside tests are not called tests", () => {
  const failure = (id) => ({ id, file: "poll.js", line: 1, message: "closed" });
  const errors = ["a", "b", "b"].map((test) => failure(`Uncaught Exception after ${test}`));
  const label = (counts, failures) => decode(render({ counts, failures })).failures[0].id;
  assert.equal(label({ errors: 3, passed: 2 }, errors), "3 errors");
  assert.equal(label(undefined, errors), "3 errors");
  assert.equal(label({ failed: 1, errors: 3 }, [failure("c"), ...errors]), "1 test and 3 errors");
});
