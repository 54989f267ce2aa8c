import assert from "node:assert/strict";
import { condenseGomega } from "../../adapters/go/gomega.ts";
import { reduce } from "../../src/mod.ts";

const read = (lines: string[], command = "go test ./...", exitCode = 1) =>
  reduce({ text: lines.join("\n") + "\n", command, exitCode, root: "/shop" });
const DIVIDER = "-".repeat(30);
const BANNER = ["Running Suite: Cart - /shop", "=".repeat(27), "Random Seed: 7", "", "Will run 9 of 9 specs"];
const FAILED_SPEC = [
  DIVIDER,
  "• [FAILED] [0.001 seconds]",
  "Cart [It] adds tax",
  "/shop/cart_test.go:8",
  "",
  "  [FAILED] no rate",
  "  In [It] at: /shop/cart_test.go:9 @ 01/04/27 10:00:00.1",
  DIVIDER,
];
const ending = (totals: string) => [
  "",
  "Summarizing 1 Failure:",
  "  [FAIL] Cart [It] adds tax",
  "  /shop/cart_test.go:9",
  "",
  "Ran 9 of 9 Specs in 0.003 seconds",
  totals,
  "--- FAIL: TestCart (0.01s)",
  "FAIL",
  "FAIL\texample.com/shop\t0.1s",
];
const TOTALS = "8 Passed | 1 Failed | 0 Pending | 0 Skipped";

Deno.test("ginkgo: a print belongs to the spec whose mark or report follows it", async () => {
  const { reports, text } = await read([
    ...BANNER,
    "•••from a passing spec",
    "•••••from the failing spec",
    ...FAILED_SPEC,
    ...ending(`FAIL! -- ${TOTALS}`),
  ]);
  assert.deepEqual(reports[0].failures!.map(({ id, output }) => [id, output]), [
    ["Cart adds tax", ["from the failing spec"]],
  ]);
  assert.match(text, /^from a passing spec\ngo_test: "1 failed, 8 passed"$/m);
});

Deno.test("ginkgo: a crash among the marks cuts the run short, and keeps the failures before it", async () => {
  const { reports: [{ unfinished, failures }] } = await read([
    ...BANNER,
    ...FAILED_SPEC,
    "••panic: closed twice",
    "",
    "goroutine 7 [running]:",
    "example.com/shop.Close()",
    "\t/shop/cart.go:4 +0x1d",
    "FAIL\texample.com/shop\t0.1s",
  ]);
  assert.equal(unfinished, true);
  assert.deepEqual(failures!.map(({ message }) => message), ["no rate", "panic: closed twice"]);
});

Deno.test("ginkgo: a report in an unknown form stays, and the recap gives its row", async () => {
  const unknown = FAILED_SPEC.map((text) => text.replace("In [It] at:", "Somewhere near"));
  const { text } = await read([...BANNER, ...unknown, ...ending(`FAIL! -- ${TOTALS}`)]);
  assert.match(text, /no rate\n {2}Somewhere near/);
  assert.match(text, /"1 failed, 8 passed"\n.*\n {2}"cart_test.go:9",Cart adds tax,FAIL$/m);
});

Deno.test("ginkgo: the reason why a suite stopped stays", async () => {
  const { text } = await read([...BANNER, ...FAILED_SPEC, ...ending(`FAIL! - Suite Timeout Elapsed -- ${TOTALS}`)]);
  assert.match(text, /Suite Timeout Elapsed/);
});

Deno.test("ginkgo: suites that pass on one line are counted by their marks", async () => {
  const { text } = await read(
    [
      "[7] Cart - 4/6 specs •S•PS• SUCCESS! 1.2ms PASS",
      "[7] Tax - 2/2 specs •loading rates",
      "• SUCCESS! 241.029µs PASS",
      "Test Suite Passed",
    ],
    "ginkgo -r",
    0,
  );
  assert.match(text, /^loading rates\nginkgo: "5 passed, 2 skipped, 1 pending"$/m);
});

Deno.test("gomega: an error's fields go only where they repeat its message", () => {
  const error = (...fields: string[]) =>
    condenseGomega(["Unexpected error:", "    <*shop.Error | 0xc0001>: ", "    no pen", "    {", ...fields, "    }"]);
  assert.deepEqual(error('        Sku: "pen",').details, ["    <*shop.Error>: ", "    no pen"]);
  for (const field of ['        Sku: "ink",', "        Count: 3,"]) assert.ok(error(field).details.includes(field));
});

Deno.test("gomega: of two JSON documents, what is equal in any order of keys is counted", () => {
  const printed = (value: unknown) =>
    `<string>: ${JSON.stringify(value, null, 2)}`.split("\n").map((text) => `    ${text}`);
  const { details } = condenseGomega([
    "Expected",
    ...printed({ tags: ["a", "b"], item: { sku: "pen", gift: true } }),
    "to match JSON of",
    ...printed({ item: { sku: "pen" }, tags: ["a", "b"] }),
  ]);
  assert.deepEqual(details, [
    ...["<string>: {", "  … 4 equal lines", '  "item": {', '    "sku": "pen",', '    "gift": true', "  }", "}"],
    "to match JSON of",
    ...["<string>: {", '  "item": {', '    "sku": "pen"', "  },", "  … 4 equal lines", "}"],
  ]);
});
