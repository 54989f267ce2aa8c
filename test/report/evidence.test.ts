import assert from "node:assert/strict";
import { decode } from "@toon-format/toon";
import { diffLines } from "../../src/formats/diff.ts";
import { outlinePages } from "../../src/formats/dom.ts";
import { joinPieces } from "../../src/lines/row.ts";
import { fit } from "../../src/rank/fit.ts";
import { cuttableReports } from "../../src/report/cuttable-reports.ts";
import { nameOf } from "../../src/report/members.ts";
import { normalize } from "../../src/report/normalize.ts";
import { defaultCaps } from "../../src/report/table.ts";
import { distinct, times } from "../rank/logs.ts";

const cuttable = (reports, surroundings) =>
  cuttableReports(reports.map((one) => normalize({ tool: "t", ...one }, "/project")), defaultCaps(20), surroundings);
const render = (...failures) =>
  joinPieces(cuttable([{ failures: failures.map((one) => ({ id: "x", ...one })) }]).render());
const notes = (failure) => render(failure).match(/(?<=^# ).*/gm) ?? [];

Deno.test("the failing statement stays unless the message shows what was compared", () => {
  const shows = (source, message, ...details) =>
    notes({ message, details, statement: [source] }).includes(`> ${source}`);
  assert.ok(shows("assert a.equals(b)", "assert False", "where False = equals(1)"));
  assert.ok(shows("expect(onSale).toContain(7)", "expected [] to include 7"));
  assert.ok(shows("assert count == 4", "assert 3 == 4"));
  assert.ok(shows('price = row["cost"]', "KeyError: 'cost'"));
  assert.ok(!shows("assert total(cart) == 81", "assert 90 == 81", "where 90 = total([1])"));
  assert.ok(!shows('raise LookupError("nothing left")', "LookupError: nothing left"));
  assert.ok(!shows('expect("tea").toBe("milk")', "no", 'Expected: "milk"', 'Received: "tea"'));
  assert.ok(!shows("ready && open", "assertion failed: ready && open"));
});

Deno.test("the root cause stays whole, and a wrapper keeps only what it adds", () => {
  const root = "java.io.IOException: disk full";
  const causes = [...distinct(4), `Bean: cannot make 'shop': ${root}`, `java.lang.RuntimeException: ${root}`, root];
  assert.deepEqual(notes({ message: "no", causes: causes.slice(4).map((message) => ({ message })) }), [
    "caused by: Bean: cannot make 'shop': …",
    `caused by: ${root}`,
  ]);
  assert.equal(notes({ message: "no", causes: causes.map((message) => ({ message })) })[0], "… 4 causes");
});

Deno.test("one message with different root causes gives different rows", () => {
  const failure = (id, message) => ({ id, file: "a.py", line: 1, message: "no", causes: [{ message }] });
  const text = render(failure("a", "disk full"), failure("b", "disk full"), failure("c", "refused"));
  assert.deepEqual(decode(text).failures.map(({ id }) => id), ["2 tests", "c"]);
});

Deno.test("changed lines and the root cause outlast all other evidence, wherever they stand", () => {
  const changes = [" 12    │-cost 111", "    12 │+cost 777"];
  const details = [...distinct(80), ...changes, ...distinct(80, 100), "Caused by: the disk", ...distinct(80, 200)];
  const output = cuttable([{ failures: [{ id: "x", message: "m", details, output: distinct(50, 300) }] }]);
  for (const chars of [Infinity, 170]) {
    const text = joinPieces(fit(output, { chars, tokens: Infinity }));
    for (const line of [...changes, "Caused by: the disk"]) assert.ok(text.includes(line), text);
    assert.ok(text.length < Math.min(chars + 1, 3000));
  }
});

Deno.test("a diff makes the whole texts beside it needless", () => {
  const [before, after] = [distinct(20), distinct(20).with(9, "something else")];
  const shown = notes({
    message: "m",
    details: ["want:", ...before, "got:", ...after],
    diff: diffLines(before, after),
  });
  assert.deepEqual(shown, [
    ...["want:", "… 20 lines", "got:"],
    ...["… 28 lines", ` ${before[8]}`, `-${before[9]}`, "+something else", ` ${before[10]}`, "… 9 lines"],
  ]);
});

Deno.test("a diff keeps what two texts share between their changes", () => {
  assert.deepEqual(diffLines([..."abcde"], [..."axcdye"]), [" a", "-b", "+x", " c", " d", "+y", " e"]);
});

const styled = (indent, tag, ...more) =>
  [`<${tag}`, `  class="${"flex gap-3 ".repeat(9)}"`, ...more.map((line) => `  ${line}`), ">"].map((line) =>
    indent + line
  );
const page = [
  "<body>",
  ...styled("  ", "div", 'role="dialog"'),
  ...styled("    ", "span"),
  "      Sure?",
  "    </span>",
  ...styled("    ", "button", 'aria-label="Close"', 'disabled=""', 'type="button"'),
  "      ×",
  "    </button>",
  "  </div>",
  "</body>",
];

Deno.test("a page reads as an outline, also where the tool cut it short", () => {
  const outline = ['<div role="dialog">', " Sure?", ' <button aria-label="Close" disabled=""> ×'];
  assert.deepEqual(outlinePages(["no such role", ...page, "after"]), [
    "no such role",
    "… outline of 20 lines:",
    ...outline,
    "after",
  ]);
  assert.deepEqual(outlinePages([...page.slice(0, -3), "after"]), ["… outline of 17 lines:", ...outline, "after"]);
  assert.doesNotMatch(render({ message: "no button", output: page }), /flex/);
  assert.match(render({ message: "expected a class", details: page }), /flex/);
  const xml = ["<order>", ...page.map((line) => `  ${line.replace(/body|div|span|button/, "item")}`), "</order>"];
  assert.deepEqual(outlinePages(xml), xml);
});

Deno.test("a lone failure's place is the test's own frame, and code outside the project is never the place", () => {
  const frames = [
    ...times(3, (at) => ({ file: "/opt/django/db.py", line: at + 1, name: "run" })),
    { file: "/project/shop/till.py", line: 7, name: "take" },
    { file: "/project/test_till.py", line: 4, name: "test_sale" },
  ];
  const failure = { id: "test_sale", testFile: "test_till.py", message: "no", frames };
  assert.match(
    render(failure),
    /"test_till.py:4",test_sale,no\n# at \/opt\/django\/db.py:1 run < shop\/till.py:7 take\n$/,
  );
  assert.equal(normalize({ tool: "t", failures: [failure] }, "/project").failures[0].file, "shop/till.py");
});

Deno.test("a crash counts the library frames that were dropped", () => {
  const frames = [...times(3, (line) => ({ file: "/x/node_modules/a.js", line })), { file: "main.js", line: 2 }];
  assert.deepEqual(notes({ id: "", message: "no", frames }), ["… 3 library frames"]);
});

Deno.test("quotes stand verbatim in messages, ids and names", () => {
  const quoted = 'says "hi"';
  const report = {
    counts: { failed: 1 },
    running: quoted,
    passedNames: [quoted],
    failures: [{ id: quoted, message: quoted }],
  };
  const text = joinPieces(cuttable([report]).render());
  assert.equal(text.split(quoted).length, 5);
  assert.equal(decode(text, { strict: true }).failures.length, 1);
});

Deno.test("each report is a piece, and only adjacent runs are merged", () => {
  const texts = (follows) =>
    cuttable(times(5, () => ({ counts: { passed: 1 } })), { follows }).render().map(({ text }) => text);
  assert.deepEqual(texts((index) => index < 4), ['t: "4 runs, 4 passed"\n', "", "", "", "t_2: 1 passed\n"]);
  assert.ok(texts(undefined).every((text) => text.endsWith(": 1 passed\n")));
});

Deno.test("a passing run has a word for it, and names that a flag asked for stay", () => {
  const text = (report) => joinPieces(cuttable([report], { passed: true }).render());
  assert.equal(text({ counts: { skipped: 1 } }), 't: "ok, 1 skipped"\n');
  assert.equal(text({ counts: { failed: 1 } }), "t: 1 failed\n");
  assert.match(
    text({ counts: { passed: 30 }, passedNames: distinct(30), namesAsked: true }),
    /^t: 30 passed\npassed\[30\]/,
  );
});

Deno.test("evidence and advice that the row above has are referred to", () => {
  const [advice, output] = [distinct(10).join(" "), distinct(9, 50)];
  const text = render(...["cart", "till"].map((id) => ({ id, message: `No ${id}. ${advice}`, output })));
  assert.match(text, /till,No till\. … as above\n# … 9 lines as above\n$/);
});

Deno.test("the totals of many passing runs give way to a failure's evidence", () => {
  const failing = { counts: { failed: 1 }, failures: [{ id: "x", message: "no", details: distinct(3) }] };
  const reports = times(60, () => ({ counts: { passed: 9 } })).with(40, failing);
  const text = joinPieces(fit(cuttable(reports), { chars: 200, tokens: Infinity }));
  assert.ok(distinct(3).every((line) => text.includes(line)), text);
  assert.equal(text.match(/9 passed/g).length + Number(/^# … (\d+) more reports$/m.exec(text)[1]), 59);
});

Deno.test("in little room, rows give way before the values that a shown row compared", () => {
  const failures = distinct(40).map((value, line) => ({
    id: `check${line}`,
    file: "a_test.go",
    line: line + 1,
    message: "Not equal:",
    details: [`expected: ${value}`, "actual  : nothing"],
  }));
  const text = joinPieces(fit(cuttable([{ failures }]), { chars: 900, tokens: Infinity }));
  assert.ok(text.match(/Not equal/g).length - text.match(/# actual/g).length <= 2, text);
});

Deno.test("the statement does not part the compared values", () => {
  const failure = { message: "expected: 2", details: ["got: 1"], statement: ["expect(total(cart)).to eq(2)"] };
  assert.deepEqual(notes(failure), ["got: 1", "> expect(total(cart)).to eq(2)"]);
});

Deno.test("tests of which nothing is known but that they failed are all named", () => {
  const ids = times(14, (n) => `program${n}`);
  assert.ok(render(...ids.map((id) => ({ id, message: "Failed" }))).includes(ids.join(", ")));
});

Deno.test("test programs with one exit status are told apart by what they printed", () => {
  const failures = ["no rate", "no rate", "the till is shut"].map((text, n) => ({
    id: `program${n}`,
    message: "exit status 1",
    output: [text],
  }));
  assert.match(render(...failures), /2 tests,exit status 1\n[^]*program2,exit status 1\n# the till is shut/);
  assert.match(render(...times(14, (n) => ({ id: `t${n}`, message: "timed out" }))), /^# first t0$/m);
});

/** A snapshot's diff with the same change in each of its links. */
const changedLinks = (count, depth = 1) =>
  Array.from(
    { length: count },
    (_, at) => [" <a", '-  hidden="true"', '+  hidden="false"', " >", `   page ${at}`, " </a>"],
  )
    .flat().map((line) => line[0] + "  ".repeat(depth) + line.slice(1));

Deno.test("a change that a long diff repeats is said once, with its element and its count", () => {
  const shown = notes({ message: "m", diff: [...changedLinks(30), '-  title="a"', '+  title="b"'] });
  assert.deepEqual(
    shown.filter((line) => /^[-+]|<a/.test(line)).map((line) => line.replace(/\s+/g, " ").trim()),
    ["<a", '- hidden="true"', '+ hidden="false" (×30)', '- title="a"', '+ title="b"'],
  );
});

Deno.test("snapshots with the same changes share a row, however often and deep they have them", () => {
  const failure = (id, diff) => ({ id, file: "a.js", line: 1, message: "m", diff });
  const text = render(failure("a", changedLinks(9)), failure("b", changedLinks(20, 3)));
  assert.deepEqual(decode(text).failures.map(({ id }) => id), ["2 tests"]);
  const indented = render(failure("a", ["-  total", "+    total"]), failure("b", ["-    total", "+  total"]));
  assert.deepEqual(decode(indented).failures.map(({ id }) => id), ["a", "b"]);
});

Deno.test("in little room, the odd one out outlasts rows that repeat a place and message", () => {
  const alike = distinct(30).map((word) => ({
    id: word,
    file: "a.js",
    line: 1,
    message: "m",
    diff: [`-${word}`, "+"],
  }));
  const output = cuttable([{ failures: [...alike, { id: "odd", file: "b.js", line: 2, message: "no such page" }] }]);
  assert.match(joinPieces(fit(output, { chars: 500, tokens: Infinity })), /no such page/);
});

Deno.test("a file that did not load is not counted as a test", () => {
  const failures = ["a", "b", "c", ""].map((id) => ({ id, testFile: `${id}.js`, file: "x.js", line: 1, message: "m" }));
  assert.deepEqual(decode(render(...failures)).failures.map(({ id }) => id), ["3 tests and 1 file"]);
});

Deno.test("an exception that a test printed outlasts the rest of its output", () => {
  const output = [...distinct(20), "TypeError: execute is not a function", ...distinct(20, 100)];
  const failures = distinct(12).map((id, line) => ({
    id,
    file: "a.js",
    line,
    message: id,
    output,
    statement: ["f(x)"],
  }));
  assert.match(
    joinPieces(fit(cuttable([{ failures }]), { chars: 900, tokens: Infinity })),
    /execute is not a function/,
  );
});

Deno.test("a printed exception keeps its innermost place in the project", () => {
  const stacks = {
    "src/pay.js:12": [
      "TypeError: no card",
      "    at get (/app/node_modules/kv/get.js:3:1)",
      "    at pay (src/pay.js:12:5)",
      "    at route (src/app.js:40:1)",
    ],
    "in src/shop:\n#   pay.js:12": ["TypeError: no card", "  in src/shop:", "  pay.js:12 pay", "  app.js:40 route"],
    'pay.py", line 12': [
      "Traceback (most recent call last):",
      '  File "src/app.py", line 40, in route',
      "    pay(order)",
      '  File "src/pay.py", line 12, in pay',
      "    cards[order.user]",
      "KeyError: no card",
    ],
  };
  for (const [place, stack] of Object.entries(stacks)) {
    const failures = distinct(12).map((id, line) => ({ id, file: "a.js", line, message: id, output: stack }));
    const text = joinPieces(fit(cuttable([{ failures }]), { chars: 700, tokens: Infinity }));
    assert.ok(text.includes(place) && !/app\.(?:js|py)/.test(text), text);
  }
});

Deno.test("in little room, another printed exception outlasts the symptoms of the first", () => {
  const failures = distinct(80).map((id, line) => ({
    id,
    file: "a.js",
    line,
    message: `status 500 for ${id}`,
    output: [line === 70 ? "RangeError: no such page" : "TypeError: no card"],
  }));
  const text = joinPieces(fit(cuttable([{ failures }]), { chars: 900, tokens: Infinity }));
  assert.match(text, /no card[^]*no such page/);
});

Deno.test("among many failures in an unknown format, the first keeps its evidence", () => {
  const failures = distinct(60).map((id, line) => ({
    id,
    file: "a.rs",
    line,
    message: `snapshot ${id} differs`,
    details: distinct(8, 100 + 8 * line),
  }));
  const text = joinPieces(fit(cuttable([{ failures }]), { chars: 1500, tokens: Infinity }));
  assert.ok(text.includes(failures[0].details.map((line) => `# ${line}\n`).join("")), text);
  assert.ok(decode(text).failures.length >= 10, text);
});

Deno.test("a blank line stays inside a compared string, and nowhere else", () => {
  const text = render({ message: "m", details: ['"pen', "", 'total"', "==", "", '"pen', 'total"'] });
  assert.ok(text.endsWith('# "pen\n#\n# total"\n# ==\n# "pen\n# total"\n'), text);
});

Deno.test("a Java test's id gets no file before it, and errors after a test are not counted as tests", () => {
  const failure = (id, testFile) => ({ id, testFile, file: "Money.java", line: 1, message: "m" });
  const failures = [failure("-pl :a CartTest#adds", "CartTest.java"), failure("-pl :a TaxTest#adds", "TaxTest.java")];
  assert.deepEqual(render(...failures).match(/(?<=^# ).*/gm), ["-pl :a CartTest#adds, -pl :a TaxTest#adds"]);
  const report = { counts: { errors: 3 }, failures: [...failures, failures[0]] };
  assert.equal(decode(joinPieces(cuttable([report]).render())).failures[0].id, "3 failures in 2 tests");
});

Deno.test("an error whose places are cut still says how many they are", () => {
  const error = (message, line) => ({ severity: "error", file: `src/module_${line}.py`, line, message });
  const diagnostics = distinct(6).flatMap((message) =>
    Array.from({ length: 26 }, (_, line) => error(message, line + 1))
  );
  assert.match(joinPieces(fit(cuttable([{ diagnostics }]), { chars: 700, tokens: Infinity })), /with 25 more places\n/);
});

Deno.test("names that begin with the same words say them once", () => {
  const failures = [..."abcde"].map((name) => ({ id: `Cart when it is saved to disk loads ${name}`, message: "m" }));
  assert.match(render(...failures), /^# Cart when it is saved to disk loads \{a, b, c, d, e\}$/m);
});

Deno.test("a test of a shared row shows both sides of its comparison, and namesakes are counted", () => {
  const failures = ["a", "a", "b"].map((id, at) => ({
    ...{ id, file: "a.js", line: 1, message: "no", output: [`GET / 404 0.${at} ms`] },
    details: [`Expected: ${at + 1}`, "Received: 7"],
  }));
  const text = joinPieces(cuttable([{ counts: { failed: 3 }, failures }]).render());
  assert.deepEqual(text.match(/(?<=^# ).*/gm), [
    "a ×2, b",
    "Expected: 1",
    "Received: 7",
    "GET / 404 0.0 ms",
    "a: Expected: 2 | Received: 7",
    "b: Expected: 3 | Received: 7",
  ]);
});

Deno.test("snapshots with one diff share a row, although each message has its own name", () => {
  const failure = (id) => ({
    id,
    file: "a.js",
    line: 1,
    message: `Snapshot \`${id} 1\` mismatched`,
    diff: ["- a", "+ b"],
  });
  assert.deepEqual(decode(render(failure("tea"), failure("milk"))).failures.map(({ id }) => id), ["2 tests"]);
});

Deno.test("in little room, a message that ends in a colon keeps the line that completes it", () => {
  const failures = distinct(20).map((id, line) => ({
    id,
    file: "a.js",
    line,
    message: `${id}:`,
    details: [`Cart[${id}, ${id}]`],
  }));
  assert.doesNotMatch(joinPieces(fit(cuttable([{ failures }]), { chars: 900, tokens: Infinity })), /… 1 line/);
});

Deno.test("a few tests that fail many checks are all named, and their places are counted", () => {
  const failures = Array.from(
    { length: 24 },
    (_, at) => ({ id: `Test${at % 3}`, file: "a.go", line: at % 12 + 1, message: "no" }),
  );
  assert.match(render(...failures), /24 failures in 3 tests,no\n# at 11 more places; Test0, Test1, Test2\n/);
});

Deno.test("a row of many tests says that they fail at other places too", () => {
  const failures = distinct(15).map((id, at) => ({ id, file: "a.js", line: 10 * at + 1, message: "no" }));
  assert.match(render(...failures), /"a\.js:1",15 tests,no\n# at 14 more places; first /);
});

Deno.test("in little room, one file's many failures leave a row for another file's", () => {
  const failures = distinct(30).map((id, at) => ({ id, file: at < 29 ? "a.js" : "b.js", line: at + 1, message: id }));
  const text = joinPieces(fit(cuttable([{ failures }]), { chars: 400, tokens: Infinity }));
  assert.match(text, /"a\.js:1"[^]*"b\.js:30"[^]*more failures/);
});

Deno.test("in little room, long blocks of removed lines give way to what each failure received", () => {
  const failures = distinct(8).map((id, line) => ({
    ...{ id, file: "a.js", line, message: "m" },
    diff: [...distinct(150, 200 * line).map((text) => `-  ${text}`), "+  error: 1", `+  message: got ${id}`],
  }));
  const text = joinPieces(fit(cuttable([{ failures }]), { chars: 3000, tokens: Infinity }));
  assert.equal(text.match(/message: got/g).length, 8, text);
});

Deno.test("a test file's name may be of any length", () => {
  const testFile = `${"a".repeat(1_000_000)}.js`;
  assert.equal(nameOf({ id: "adds", testFile }, { file: "b.js" }), `${testFile} adds`);
});
