import assert from "node:assert/strict";
import { join } from "node:path";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { CARTOON, ROOT } from "../helpers/sandbox.ts";
import { BUN, mcpTest } from "../mcp/mcp-test.ts";

const NOT_OFFERED = [
  // Accepting a form with its defaults would be consent in the user's name.
  "elicitation-sep1034-client-defaults",
  // Extensions that log in without a user.
  "auth/client-credentials-jwt",
  "auth/client-credentials-basic",
  "auth/cross-app-access-complete-flow",
];

mcpTest("the conformance suite's client scenarios pass, but for what is not offered", async ({ box }) => {
  // The suite needs Node 22, or Bun.
  const suite = [
    BUN,
    join(installToolchain("mcp").folder, "node_modules/@modelcontextprotocol/conformance/dist/index.js"),
  ];
  const listed = (await box.start([...suite, "list", "--client"]).done).stdout;
  const scenarios = [...listed.matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name);
  const command = `${BUN} ${join(ROOT, "test/mcp/conformance-client.ts")} ${CARTOON}`;
  const failed = new Map();
  for (const scenario of scenarios) {
    const { status, stdout, stderr } = await box.start([
      ...suite,
      "client",
      "--scenario",
      scenario,
      "--command",
      command,
    ]).done;
    if (status !== 0) failed.set(scenario, stdout + stderr);
  }
  console.log(`${scenarios.length - failed.size} of ${scenarios.length} scenarios pass`);
  const surprises = [...failed].filter(([scenario]) => !NOT_OFFERED.includes(scenario));
  assert.deepEqual([...failed.keys()], NOT_OFFERED, surprises.flat().join("\n"));
});
