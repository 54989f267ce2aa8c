// Records fixtures from the real tools: npm run record -- [<tool>[/<case>]…]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadCases } from "./fixtures/cases.ts";
import { Workspace } from "./fixtures/workspace.ts";

for (const fixture of loadCases(process.argv.slice(2))) {
  if (!fixture.toolchain) continue;
  const workspace = new Workspace(fixture);
  const { output, exit } = workspace.run(fixture.command);
  writeFileSync(join(fixture.folder, "output.log"), workspace.anonymize(output));
  workspace.remove();

  const caseFile = join(fixture.folder, "case.json");
  writeFileSync(caseFile, JSON.stringify({ ...JSON.parse(readFileSync(caseFile, "utf8")), exit }, null, 2) + "\n");
  console.log(`${fixture.name}: exit ${exit}, ${output.length} characters`);
}
