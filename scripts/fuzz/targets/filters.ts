import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { agentLine } from "../../../src/agents/shell/agent-line.ts";
import { findFiltered, tapLine } from "../../../src/shell/filtered.ts";
import { shellQuote } from "../../../src/text/shell-quote.ts";
import type { Target } from "../target.ts";

const PATHS = { gate: "/t/gate", fromProducer: "/t/from", toFilters: "/t/to", fromFilters: "/t/shown" };

/** `-n` only reads the line. */
const isValid = (line: string) => spawnSync("bash", ["-n"], { input: line, env: {} }).status === 0;

export const FILTERS: Target[] = [{
  name: "filtered-lines",
  samples: [
    "cd a && A=$b pytest -k 'x or y' 2>&1 | tail -20 # it's\necho ${PIPESTATUS[0]}",
    "for t in a b; do (make $t && ./run) 2>/dev/null |\n grep -E 'FAIL|ok' | tee log | head -n 5; done",
    "if ! python - <<'E' | grep ok; then\nprint(1)\nE\n  time { npm test; } |& tail; fi",
    "case $1 in a) yes | pip install x \\\n | tail -3;; esac || { go test ./... | head; }",
  ],
  async check(line) {
    const { line: found } = await agentLine(`source a && eval ${shellQuote(line)} </dev/null && pwd -P >| b`);
    assert.equal(found, line);
    const pipelines = await findFiltered(line, "bash");
    if (pipelines.length === 0) return;
    const tapped = tapLine(line, pipelines, "bash", PATHS, "mark");
    assert.equal(tapped.split("\n").length, line.split("\n").length, "line numbers stay");
    assert.equal(isValid(tapped), isValid(line), tapped);
  },
}];
