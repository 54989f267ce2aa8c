// Output of real tools at any size, one kind for each thing that cartoon does to a command.
import { shellQuote } from "../../../src/text/shell-quote.ts";
import { ROOT } from "../../compile.ts";

export interface Feature {
  title: string;
  /** What the agent types. Its first word is replaced by a program that replays the output. */
  line: string;
  exit: number;
  /** A shell script that prints the output, which has a usual size where `$SCALE` is 1. */
  record: string;
}

const NODE_TESTS = `cat >shop.test.mjs <<'END'
import assert from "node:assert";
import test from "node:test";
for (let at = 0; at < 60 * process.env.SCALE; at++) {
  test(\`prices order \${at}\`, () => assert.deepStrictEqual({ id: at, cents: at % 30 ? 5 : 6 }, { id: at, cents: 5 }));
}
END
node --test shop.test.mjs`;

export const FEATURES: Feature[] = [
  { title: "A test run", line: "run-tests", exit: 1, record: NODE_TESTS },
  { title: "The same behind `tail`", line: "run-tests 2>&1 | tail -20", exit: 1, record: NODE_TESTS },
  { title: "The same beside a file", line: "run-tests; cat ../shop.test.mjs", exit: 1, record: NODE_TESTS },
  {
    title: "A search",
    line: "rg -n return node_modules",
    exit: 0,
    record: `cd ${shellQuote(ROOT)}; grep -rnI return node_modules | cut -c-300 | head -n $((40 * SCALE))`,
  },
  {
    title: "A list of files",
    line: "rg --files",
    exit: 0,
    record: `find /usr -type f | head -n $((60 * SCALE))`,
  },
  {
    title: "`git status`",
    line: "git status",
    exit: 0,
    record: `rm -rf repo; git init -q repo; cd repo
for part in $(seq $((4 * SCALE))); do
  mkdir -p src/main/shop/part$part; for file in 1 2 3 4 5 6 7 8; do : >src/main/shop/part$part/Item$file.java; done
done
git add .; git status`,
  },
  {
    title: "Stack traces",
    line: "python3 load.py",
    exit: 1,
    record: `cat >load.py <<'END'
import configparser, os, traceback
for at in range(3 * int(os.environ["SCALE"])):
    try:
        configparser.ConfigParser().read_string(f"price_{at} = 1")
    except Exception:
        traceback.print_exc()
END
python3 load.py`,
  },
  {
    title: "Warnings",
    line: "python3 old.py",
    exit: 0,
    record: `cat >old.py <<'END'
import os, warnings
for at in range(30 * int(os.environ["SCALE"])):
    warnings.warn(f"option_{at % 7} is going away", FutureWarning)
END
python3 -W always old.py`,
  },
  {
    title: "An adapter of your own",
    line: "check-schema.sh",
    exit: 1,
    record: `for at in $(seq $((50 * SCALE))); do
  echo "checking table_$at.sql"; echo "table_$at.sql:$at: error S$((at % 9)): column c$at has no type"
done`,
  },
];
