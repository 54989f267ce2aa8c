import assert from "node:assert/strict";
import { ALARM, CALM, MENTION, troubleIn, WARNING } from "../../src/text/matters.ts";

const EXAMPLES = {
  [ALARM]: [
    "thread 'main' panicked at src/main.rs:2:5:",
    "npm ERR! code ELIFECYCLE",
    "Killed",
    "run.sh: line 3:  4242 Killed    ./train",
    "Segmentation fault (core dumped)",
    "cp: x: Permission denied",
    "a.c:1:2: error: unused variable [-Werror=unused]",
    "error[E0308]: mismatched types",
    "a.ts(1,2): error TS2322: no",
    "java.io.IOException: closed",
    "OSError: [Errno 28]",
    "Tests run: 5, Failures: 0, Errors: 2",
    "10 errors",
    "0 passed, 2 failed",
    "test parse ...FAILED",
    "--- FAIL: TestA (0.00s)",
    "  ✗ adds",
    "not ok 4 - adds",
    "make: *** [all] Error 2",
    "Traceback (most recent call last):",
    "sh: 1: tsc: command not found",
    "2026-01-01 10:00:00 ERROR 0 rows written",
    "ERROR 0 rows written",
  ],
  [MENTION]: ["the upload failed twice", "could not open a.txt", "request timed out", "worker exited with code 3"],
  [WARNING]: ["warning: unused import", "npm WARN old lockfile", "0 errors, 2 warnings"],
  [CALM]: [
    "0 errors",
    "Found no errors",
    "gcc -Werror -Wno-error=format -c error.c",
    "Tests run: 5, Failures: 0, Errors: 0",
    "ok=3 failed=0",
    '{"error":null,"errors":[]}',
    "Compiling quick-error v1.2.3",
    "Downloading http-errors@2.0.0",
    "copying src/errors/base.py",
    "  ✓ throws an error on bad input",
    "test reports_failure ... ok",
    "    at handleError (app.js:1:2)",
    "exited with code 0",
    "terror and mirrors",
    "",
  ],
};

Deno.test("lines are graded by the trouble that they tell of", () => {
  const wrong = Object.entries(EXAMPLES).flatMap(([grade, lines]) =>
    lines.filter((line) => troubleIn(line) !== Number(grade)).map((line) => `${troubleIn(line)}: ${line}`)
  );
  assert.deepEqual(wrong, []);
});
