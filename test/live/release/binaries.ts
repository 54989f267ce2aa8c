import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { installToolchain } from "../../../scripts/fixtures/toolchain.ts";
import { serveFiles } from "../../helpers/serve-files.ts";
import { sandboxTest } from "../../helpers/sandbox.ts";
import { asNewMachine, assertShopReport, assertWrapsTests, builtRelease, PLATFORM, succeed } from "./built.ts";

function pipeToShell(box, env) {
  const release = builtRelease();
  return serveFiles(
    (path) => readFileSync(join(release, path)),
    (url) => succeed(box, `curl -fsS ${url}/install.sh | sh -s -- --base-url ${url}`, env),
  );
}

sandboxTest("curl | sh installs a cartoon that wraps a test run", async (box) => {
  asNewMachine(box);
  assert.equal(await pipeToShell(box), `Installed cartoon ${manifest.version} as ${box.home}/.local/bin/cartoon\n`);
  await assertWrapsTests(box);
});

sandboxTest("the musl binary wraps a test run", async (box) => {
  asNewMachine(box);
  const LD_LIBRARY_PATH = join(installToolchain("musl").folder, "lib");
  box.tool("ldd", "echo musl libc");
  await pipeToShell(box, { LD_LIBRARY_PATH });
  assert.match(await succeed(box, "head -c 2000 ~/.local/bin/cartoon"), /ld-musl/);
  await assertWrapsTests(box, `LD_LIBRARY_PATH=${LD_LIBRARY_PATH} cartoon env -u LD_LIBRARY_PATH`);
});

sandboxTest("the one file works with nothing on the PATH", async (box) => {
  asNewMachine(box);
  await succeed(box, `cd ${builtRelease()} && sha256sum -c SHA256SUMS`);
  await succeed(box, `tar -xf ${builtRelease()}/cartoon-${manifest.version}-${PLATFORM}.tar.gz; ! npm test >log`);
  assertShopReport(await succeed(box, "PATH=/nowhere ./cartoon ingest log"));
  assert.match(box.read("LICENSE"), /^@toon-format\/toon \d/m);
});
