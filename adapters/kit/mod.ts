// What adapters are made of. "Adding a tool" in CONTRIBUTING.md has worked examples.
export { dedent } from "../../src/text/dedent.ts";
export { type BlockDone, BlockReader, type HandBack, type Holds } from "./block-reader.ts";
export {
  type DiagnosticFormat,
  DiagnosticReader,
  diagnostics,
  type Groups,
  noise,
  type Pattern,
  toDiagnostic,
} from "./diagnostics.ts";
export { StatusLine } from "./status-line.ts";
export { flakeWarning, type Log, TestRun } from "./test-run.ts";
export { BLANK, type Reading, type Rule, type RunnerFormat, testRunner } from "./test-runner.ts";
export { claimBefore, isCodeFrame, linesBefore, parseCounts, takeDiff } from "./text.ts";
