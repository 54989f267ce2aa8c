import assert from "node:assert/strict";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { parse } from "smol-toml";
import { sandboxTest } from "../helpers/sandbox.ts";

const SYNC =
  'for i in $(seq 200); do echo "Copying asset $i of 200 to bucket-$((i * 7))"; done; echo "synced 200 assets"';
const SERVICE =
  'for i in $(seq 200); do echo "12:00:$i INFO w$i handled request"; done; echo "12:01:00 INFO w1 failed to flush"';

async function thrice(box, args) {
  const outputs = [];
  for (let count = 0; count < 3; count++) outputs.push((await box.cartoon(args)).stdout);
  return outputs.join("");
}

const learn = async (box, ...args) => (await box.cartoon(["learn", ...args])).stdout;
const sections = (toml) => JSON.parse(JSON.stringify(parse(toml).command));

sandboxTest("with too few runs it says so", async (box) => {
  await box.cartoon(["seq", "900"]);
  assert.match(await learn(box, "--apply"), /^# too few runs to learn from: 1 archived run/);
});

sandboxTest("the saving that it states is the one that follows, and --apply keeps comments", async (box) => {
  const path = box.configure(
    '# mine\nkeep_runs = 40 # enough\n\n[command."sync.sh"] # assets\nkeep = ["^synced"] # always\n',
  );
  box.write("sync.sh", `#!/bin/bash\n${SYNC}\n`, 0o755);
  box.tool("service", SERVICE);
  const before = await thrice(box, ["./sync.sh"]);
  await thrice(box, ["service"]);

  const advice = await learn(box, "--apply");
  assert.deepEqual(sections(advice), {
    "sync.sh": { drop: ["^Copying\\s+asset\\s"] },
    "service": { level: "aggressive" },
  });
  const config = box.read(path);
  assert.deepEqual(config.match(/#.*/g), ["# mine", "# enough", "# assets", "# always"]);
  assert.deepEqual(sections(config)["sync.sh"], { keep: ["^synced"], drop: ["^Copying\\s+asset\\s"] });

  const oracle = new Tiktoken(o200k);
  const after = await thrice(box, ["./sync.sh"]);
  assert.ok(
    advice.includes(`kinds of line: ${oracle.encode(before).length} → ${oracle.encode(after).length} tokens in 3`),
    advice,
  );
  assert.match(await learn(box), /^# nothing to suggest/);
});

sandboxTest("a viewer gets no lossy setting", async (box) => {
  await box.sh(`{ ${SERVICE}; } > app.log`);
  await thrice(box, ["cat", "app.log"]);
  assert.match(await learn(box), /^# nothing to suggest/);
});

sandboxTest("a lossy setting whose raw log keeps being reopened is taken back", async (box) => {
  const path = box.configure('[command.service]\nlevel = "aggressive" # try it\n');
  box.tool("service", SERVICE);
  await thrice(box, ["service"]);
  for (const id of ["1", "2", "3"]) await box.cartoon(["logs", id]);
  assert.match(await learn(box, "--apply"), /reopened in 3 of 3 runs.* saves \d+/);
  assert.equal(box.read(path), '[command.service]\nlevel = "safe" # try it\n');
});

sandboxTest("a configuration that is not TOML is left alone", async (box) => {
  box.tool("service", SERVICE);
  await thrice(box, ["service"]);
  const path = box.configure("[oops\n");
  const run = await box.cartoon(["learn", "--apply"]);
  assert.deepEqual([run.status, box.read(path)], [1, "[oops\n"]);
  assert.match(run.stderr, /was left alone/);
});

sandboxTest("data gets no lossy setting, whoever prints it", async (box) => {
  const meter = "  % Total    % Received % Xferd  Average Speed\\n\\r100  9000  100  9000    0     0";
  box.tool("curl", 'for i in $(seq 300); do echo "$i,user-$i,active since 2020,$((i * 7))"; done');
  box.tool(
    "fetch",
    `printf '%b' '${meter}'; for i in $(seq 300); do echo "{\\"id\\": $i, \\"state\\": \\"paid in full\\"},"; done`,
  );
  for (const program of ["curl", "fetch"]) await thrice(box, [program]);
  assert.match(await learn(box), /^# nothing to suggest/);
});
