// Output of real tools at any size, one kind for each thing that cartoon does to a command.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../../src/text/shell-quote.ts";
import { ROOT } from "../../compile.ts";
import type { Scratch } from "./measure.ts";

/** The usual size of an output, and its multiples. */
export const SCALES = [1, 10, 100];

export interface Feature {
  /** What the agent types. Its first word is replaced by a program that replays the output. */
  line: string;
  exit: number;
  /** It is read by the adapter of `installOwnAdapter`. */
  needsAdapter?: boolean;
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

export const FEATURES: Record<string, Feature> = {
  "A test run": { line: "run-tests", exit: 1, record: NODE_TESTS },
  "The same behind `tail`": { line: "run-tests 2>&1 | tail -20", exit: 1, record: NODE_TESTS },
  "The same beside a file": { line: "run-tests; cat ../shop.test.mjs", exit: 1, record: NODE_TESTS },
  "A search": {
    line: "rg -n return node_modules",
    exit: 0,
    record: `cd ${shellQuote(ROOT)}; grep -rnI return node_modules | cut -c-300 | head -n $((40 * SCALE))`,
  },
  "A list of files": {
    line: "rg --files",
    exit: 0,
    record: `find /usr -type f | head -n $((60 * SCALE))`,
  },
  "`git status`": {
    line: "git status",
    exit: 0,
    record: `rm -rf repo; git init -q repo; cd repo
for part in $(seq $((4 * SCALE))); do
  mkdir -p src/main/shop/part$part; for file in 1 2 3 4 5 6 7 8; do : >src/main/shop/part$part/Item$file.java; done
done
git add .; git status`,
  },
  "Stack traces": {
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
  "Warnings": {
    line: "python3 old.py",
    exit: 0,
    record: `cat >old.py <<'END'
import os, warnings
for at in range(30 * int(os.environ["SCALE"])):
    warnings.warn(f"option_{at % 7} is going away", FutureWarning)
END
python3 -W always old.py`,
  },
  "An adapter of your own": {
    line: "check-schema.sh",
    needsAdapter: true,
    exit: 1,
    record: `for at in $(seq $((50 * SCALE))); do
  echo "checking table_$at.sql"; echo "table_$at.sql:$at: error S$((at % 9)): column c$at has no type"
done`,
  },
};

/** Runs a feature's real tool, and gives what it prints. */
export function recordFeature(scratch: Scratch, title: string, scale: number): string {
  return scratch.output(["env", `SCALE=${scale}`, "bash", "-c", `exec 2>&1\n${FEATURES[title].record}`]);
}

/** Puts the manual's example adapter, which reads `check-schema.sh`, into the home. Gives its path. */
export function installOwnAdapter(scratch: Scratch): string {
  const [, toml] = /```toml\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/own-adapters.md"), "utf8"))!;
  return scratch.write(".config/cartoon/adapters/schema.toml", toml);
}
