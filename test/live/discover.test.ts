// `discover` on the transcripts that the real clients write.
import assert from "node:assert/strict";
import { join } from "node:path";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { assertFindings, SESSIONS } from "../discover/sessions.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { CLIENTS } from "./agents/clients.ts";
import { converse, prepare } from "./agents/harness.ts";

for (const name of ["claude", "codex"]) {
  sandboxTest(`discover reads the sessions of ${name}`, async (box) => {
    await SESSIONS[name](box);
    await assertFindings(box, name);
  });

  sandboxTest(`what discover foretells is what ${name} reads once it is wired`, async (box) => {
    prepare(box, name);
    box.write(join(box.home, ".claude/settings.json"), '{"permissions":{"allow":["Bash(pytest:*)"]}}');
    const run = () => converse(box, name, CLIENTS[name].argv, ["pytest -v -k 'accepted and 7'"]);
    const discover = async () => JSON.parse((await box.cartoon(["discover", "--format", "json"])).stdout);
    const [raw] = await run();
    const foretold = await discover();
    assert.equal(foretold.tokens_read, countTokens(raw));

    await box.cartoon(["hook", "install", `--${name}`]);
    const [wired] = await run();
    // The temporary folder's name is in the footer.
    assert.ok(Math.abs(countTokens(raw) - countTokens(wired) - foretold.tokens_saved) < 40, wired);
    const { calls, already_reduced } = await discover();
    assert.deepEqual([calls, already_reduced], [1, { calls: 1, tokens_read: countTokens(wired) }]);
  });
}
