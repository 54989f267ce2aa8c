// Real runs of the fixtures that have a `quiet` twin, scored on tokens, facts and exit status.
import { writeFileSync } from "node:fs";
import { stripEscapes } from "../../src/lines/clean-line.ts";
import { shellQuote } from "../../src/text/shell-quote.ts";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { ROOT } from "../compile.ts";
import { drawChart } from "../draw-chart.ts";
import { type Case, loadCases } from "../fixtures/cases.ts";
import { missingFacts, recordedOutput } from "../fixtures/reduce-case.ts";
import { installToolchain } from "../fixtures/toolchain.ts";
import { behind, Workspace } from "../fixtures/workspace.ts";
import { CARTOON, geometricMean, peer, printTable } from "./support/measure.ts";

const CONTENDERS: Record<string, (fixture: Case) => string> = {
  "raw": ({ command }) => command,
  "cartoon": ({ command }) => behind(CARTOON, command),
  "quiet flags": ({ quiet }) => quiet!,
  "tail -40": ({ command }) => `bash -c ${shellQuote(command)} 2>&1 | tail -40`,
  "Rust cartoon": ({ command }) => behind(peer("rust-cartoon"), command),
  "tokenjuice": ({ command }) => behind(`${peer("tokenjuice")} wrap --`, command),
  "rtk": ({ command }) => asRtkRewrites(command),
};

/** The line that rtk's hook would have an agent run. It leaves a line that it does not know as it is. */
function asRtkRewrites(command: string): string {
  const bin = `${installToolchain("rtk").folder}/bin`;
  const rewrite = `"$(rtk rewrite ${shellQuote(command)} 2>/dev/null)"`;
  return `export PATH=$PATH:${bin} RTK_TELEMETRY_DISABLED=1; line=${rewrite}; eval "\${line:-$(printf %s ${
    shellQuote(command)
  })}"`;
}

interface Score {
  tokens: number;
  facts: number;
  kept: number;
  exitKept: boolean;
}

/** Each contender gets a fresh copy of the project, since a build or a cache changes the next run's output. */
function score(fixture: Case, command: string): Score {
  const workspace = new Workspace(fixture);
  const { output, exit } = workspace.run(command);
  workspace.remove();
  const text = workspace.anonymize(output);
  // Facts in cartoon's own wording, such as its counts, cannot be asked of the others.
  const ownWording = missingFacts(fixture.facts, stripEscapes(recordedOutput(fixture)));
  const facts = fixture.facts.filter((fact) => !ownWording.includes(fact) && !/^\d+ [a-z]+$/.test(fact));
  const kept = facts.length - missingFacts(facts, stripEscapes(text)).length;
  return { tokens: Math.max(1, countTokens(text)), facts: facts.length, kept, exitKept: exit === fixture.exit };
}

export default function tokens(...prefixes: string[]): void {
  const cases = loadCases(prefixes).filter(({ quiet, toolchain }) => quiet && toolchain);
  const names = Object.keys(CONTENDERS);
  const scores = cases.map((fixture) => names.map((name) => score(fixture, CONTENDERS[name](fixture))));
  const whole = ({ facts, kept, exitKept }: Score) => kept === facts && exitKept;
  printTable(
    ["case", ...names],
    cases.map(({ name }, row) => [name, ...scores[row].map((one) => `${one.tokens}${whole(one) ? "" : " ✗"}`)]),
  );

  const sum = (column: number, key: "facts" | "kept") => scores.reduce((total, row) => total + row[column][key], 0);
  const ratio = (column: number, base: number) =>
    geometricMean(scores.map((row) => row[column].tokens / row[base].tokens));
  const points = names.map((name, column) => ({
    name,
    size: ratio(column, 0),
    kept: sum(column, "kept") / sum(column, "facts"),
  }));
  printTable(
    ["", "against raw", "against quiet flags", "facts kept", "runs with every fact and the exit status"],
    points.map(({ name, size, kept }, column) => [
      name,
      size.toFixed(3),
      ratio(column, names.indexOf("quiet flags")).toFixed(2),
      `${(100 * kept).toFixed(1)}%`,
      `${scores.filter((row) => whole(row[column])).length} of ${cases.length}`,
    ]),
  );
  if (prefixes.length === 0) writeFileSync(`${ROOT}/docs/tokens-and-facts.svg`, drawChart(points));
}
