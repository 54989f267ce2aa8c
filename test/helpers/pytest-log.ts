/** What pytest prints for a run with these failures, each `[name, line, message]`. */
export function pytestLog(failures = [], passed = 40) {
  const rule = (title, mark = "=") => `${mark.repeat(20)} ${title} ${mark.repeat(20)}`;
  return [
    rule("test session starts"),
    "platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.6.0",
    "rootdir: /project",
    `collected ${passed + failures.length} items`,
    "",
    ...Array.from({ length: passed }, (_, index) => `tests/test_shop.py::test_ok_${index} PASSED [ 50%]`),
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
