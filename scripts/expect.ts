// Rewrites fixtures' expected reports: npm run expect -- [<tool>[/<case>]…]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import "./vocabulary.ts";
import { countTokens } from "../src/tokens/count-tokens.ts";
import { loadCases } from "./fixtures/cases.ts";
import { missingFacts, recordedOutput, reduceCase } from "./fixtures/reduce-case.ts";

for (const fixture of loadCases(process.argv.slice(2))) {
  const { text } = await reduceCase(fixture);
  writeFileSync(join(fixture.folder, "expected.txt"), text);
  const [raw, ours] = [countTokens(recordedOutput(fixture)), countTokens(text)];
  const missing = missingFacts(fixture.facts, text).map((fact) => `\n  missing: ${fact}`).join("");
  console.log(`${fixture.name}: ${raw} → ${ours} tokens (${(ours / raw).toFixed(2)})${missing}`);
}
