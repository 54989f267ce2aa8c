// Output of any size, for tests and benchmarks.

/** A failing test: its name, line and message. */
export type SampleFailure = readonly [name: string, line: number, message: string];

/** What `pytest -v` prints for a run with these failures. */
export function pytestLog(failures: readonly SampleFailure[] = [], passed = 40): string {
  const rule = (title: string, mark = "=") => `${mark.repeat(20)} ${title} ${mark.repeat(20)}`;
  return [
    rule("test session starts"),
    "platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.6.0",
    "rootdir: /project",
    `collected ${passed + failures.length} items`,
    "",
    ...Array.from(
      { length: passed },
      (_, index) => `${`tests/test_shop.py::test_ok_${index} PASSED`.padEnd(73)}[ 50%]`,
    ),
    ...failures.map(([name]) => `tests/test_shop.py::${name} FAILED [100%]`),
    "",
    ...failures.length > 0 ? [rule("FAILURES")] : [],
    ...failures.flatMap(([name, line, message]) => [
      rule(name, "_"),
      "",
      `    def ${name}():`,
      ">       check()",
      ...message.split("\n").map((text) => `E       ${text}`),
      "",
      `tests/test_shop.py:${line}: AssertionError`,
    ]),
    rule(`${failures.length > 0 ? `${failures.length} failed, ` : ""}${passed} passed in 0.12s`),
    "",
  ].join("\n");
}

/** A pytest run whose failures all differ. */
export function pytestRun(passed: number, failed: number): string {
  return pytestLog(
    Array.from({ length: failed }, (_, at) => [`test_total_${at}`, 3 * at + 1, `assert ${at} == ${at + 1}`]),
    passed,
  );
}

/** A service's log of about this size, no two neighbours alike, with colour on one line in ten. */
export function serviceLog(bytes: number): string {
  const routes = ["users", "orders", "items/search", "health", "cart"];
  return Array.from({ length: Math.round(bytes / 100) }, (_, at) => {
    const level = at % 10 === 0 ? "\x1b[33mWARN\x1b[0m" : "INFO";
    const time = new Date(1.8e12 + at * 37).toISOString();
    return `${time} ${level} [worker-${at % 8}] GET /api/${routes[at % 5]}/${at} status=200 took=${at % 97}ms bytes=${
      at % 9973
    }\n`;
  }).join("");
}

/** What `tsc` prints for this many errors. */
export function diagnostics(count: number): string {
  const line = (at: number) => `src/m${at % 500}.ts(${at},3): error TS2304: Cannot find name 'v${at % 900}'.\n`;
  return Array.from({ length: count }, (_, at) => line(at)).join("");
}

/** An indented array of flat records, of about 100 bytes each. */
export function jsonTable(records: number): string {
  const record = (id: number) => ({ id, name: `user ${id}`, active: id % 3 > 0, score: id / 8 });
  return JSON.stringify(Array.from({ length: records }, (_, id) => record(id)), null, 2);
}

/** An indented list of nested records as a cluster's API gives it, of about 800 bytes each. */
export function nestedJson(records: number): string {
  const items = Array.from({ length: records }, (_, at) => ({
    kind: "Pod",
    metadata: { name: `web-${(at * 7919).toString(36)}`, labels: { app: "web", tier: at % 2 ? "front" : "back" } },
    spec: {
      containers: [{
        image: `app:${at % 9}.1`,
        ports: [{ containerPort: 8080, protocol: "TCP" }],
        env: [{ name: "REGION", value: "north" }, { name: "MOTTO", value: "two words, here" }],
        args: ["--serve", `--shard=${at % 16}`],
      }],
    },
    status: { phase: "Running", started: new Date(1.8e12 + at * 1e5).toISOString(), restarts: at % 4 },
  }));
  return JSON.stringify({ items }, null, 2);
}
