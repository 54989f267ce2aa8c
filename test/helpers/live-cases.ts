import assert from "node:assert/strict";
import { loadCases } from "../../scripts/fixtures/cases.ts";
import { missingFacts } from "../../scripts/fixtures/reduce-case.ts";
import { behind, Workspace } from "../../scripts/fixtures/workspace.ts";
import { CARTOON } from "./sandbox.ts";

/** Runs one half of the recorded cases again, with the real tool behind the built binary. Two files share the cores. */
export function testLiveCases(half) {
  const cases = loadCases(process.env.CASES?.split(",")).filter(({ toolchain, live }) => toolchain && live !== false);
  const toolchains = [...new Set(cases.map(({ toolchain }) => toolchain))];
  for (const fixture of cases.filter(({ toolchain }) => toolchains.indexOf(toolchain) % 2 === half)) {
    Deno.test(`live: ${fixture.name}`, () => {
      const workspace = new Workspace(fixture);
      try {
        const { output, exit } = workspace.run(behind(CARTOON, fixture.command));
        assert.equal(exit, fixture.exit, output);
        assert.deepEqual(missingFacts(fixture.facts, workspace.anonymize(output)), [], output);
        assert.doesNotMatch(output, /shown as it was|cartoon-\w{6}/);
      } finally {
        workspace.remove();
      }
    });
  }
}
