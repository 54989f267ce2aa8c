import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { sandboxTest, sleep, until } from "../../helpers/sandbox.ts";
import { asNewMachine, assertWrapsTests, PLATFORM, succeed } from "./built.ts";
import { installFromRegistry } from "./registry.ts";

const GLOBAL = "--global --prefix ~/.local";
const parentOfCartoon = async (box) =>
  (await succeed(box, "cartoon sh -c 'readlink /proc/$(cut -d\" \" -f4 /proc/$PPID/stat)/exe'; true")).trim();

sandboxTest("npm downloads one binary and leaves no Node in front of it", async (box) => {
  asNewMachine(box);
  assert.deepEqual(await installFromRegistry(box, GLOBAL), ["cartoon-wrap", `cartoon-wrap-${PLATFORM}`]);
  assert.match(await parentOfCartoon(box), /\/bash$/);
  await assertWrapsTests(box);
});

sandboxTest("with install scripts off, the launcher passes on the exit status and each signal once", async (box) => {
  asNewMachine(box);
  await installFromRegistry(box, `${GLOBAL} --ignore-scripts`);
  assert.match(await parentOfCartoon(box), /\/node$/);
  await assertWrapsTests(box);
  const cartoon = (script) => box.start([`${box.home}/.local/bin/cartoon`, "bash", "-c", script], { detached: true });
  assert.equal((await cartoon("kill -TERM $$").done).signal, "SIGTERM");

  const run = cartoon("trap 'printf x >>seen' INT TERM; touch seen; until [ -e stop ]; do sleep 0.05; done; exit 7");
  await until(() => existsSync(`${box.project}/seen`));
  const { pid } = run.child;
  for (const [index, signal] of [`-TERM ${pid}`, `-INT -- -${pid}`, `-INT ${pid}`].entries()) {
    await sleep(500);
    await box.sh(`kill ${signal}`);
    await until(() => box.read("seen").length > index);
  }
  await sleep(500);
  box.write("stop", "");
  assert.deepEqual([(await run.done).status, box.read("seen")], [7, "xxx"]);

  await succeed(box, `rm -r ~/.local/lib/node_modules/cartoon-wrap/node_modules`);
  assert.match((await cartoon("true").done).stderr, /^cartoon: the package cartoon-wrap-linux-\w+ is missing/);
});
