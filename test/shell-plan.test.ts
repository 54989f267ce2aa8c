import assert from "node:assert/strict";
import { echoedHeadings, planCommand } from "../src/shell/plan.ts";

Deno.test("each pipeline of a line is a segment of a kind", async () => {
  const kinds = {
    "cd app && uv run pytest | tail -5; cat a.py": "quiet,program,view",
    "cat > a.py <<EOF\nx\nEOF\npython a.py 2>&1": "quiet,program",
    "bash -c 'git diff; git status' && git status --porcelain": "view,program,view",
    "find . -name '*.py' | xargs grep -n x; find . | sort; find . -exec cat {} +": "search,listing,view",
    "git diff --stat; git diff --stat -p; git show --stat": "plain,view,view",
    "yes | ./install; echo 1 | ./run; sed -i s/a/b/ f": "program,program,quiet",
    "ruff format - < a.py; ruff check a.py; gofmt a.go; gofmt -l .": "view,program,view,program",
  };
  for (const [line, expected] of Object.entries(kinds)) {
    assert.equal((await planCommand(line)).segments.map(({ kind }) => kind).join(), expected, line);
  }
});

Deno.test("status 0 is a program's own only where its failure would have failed the line", async () => {
  const own = ["pytest", "cd a; make && make test && echo ok", "(cd a && pytest) 2>&1", "bash -c 'cd a; pytest'"];
  const others = [
    "pytest | tail",
    "pytest; echo done",
    "pytest || true",
    "! pytest",
    "pytest &",
    "make; pytest",
    "if pytest; then :; fi",
    "(pytest && false) | tail",
    "bash -c pytest; true",
  ];
  for (const line of [...own, ...others]) assert.equal((await planCommand(line)).ownStatus, own.includes(line), line);
});

Deno.test("an echoed heading is known with any value in it", async () => {
  const [{ pattern, distinct }] = echoedHeadings(
    await planCommand('for f in a b; do echo "=== $f ==="; go test; done'),
  );
  assert.deepEqual([pattern.test("=== a ==="), pattern.test("=== RUN   TestA"), distinct], [true, false, false]);
});
