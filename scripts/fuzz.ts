// Feeds damaged input to the parsers: npm run fuzz -- [<rounds> [<first seed> [<target>…]]]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import "./vocabulary.ts";
import { ROOT } from "./compile.ts";
import { Dice } from "./fuzz/dice.ts";
import { mutate } from "./fuzz/mutate.ts";
import { TARGETS } from "./fuzz/targets/mod.ts";

/** No input here is large, so more CPU time than this means work that grows faster than its input. */
const SLOW_MS = 700;

const [rounds = 5000, firstSeed = Date.now() % 1e9] = process.argv.slice(2, 4).map(Number);
const names = process.argv.slice(4);
const targets = TARGETS.filter(({ name }) => names.length === 0 || names.includes(name));
if (targets.length < names.length) throw new Error(`the targets are ${TARGETS.map(({ name }) => name).join(", ")}`);

const folder = mkdtempSync(join(tmpdir(), "cartoon-fuzz-"));
for (
  const name of [
    "HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "TMPDIR",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
  ]
) {
  process.env[name] = folder;
}

let faults = 0;
for (let seed = firstSeed; seed < firstSeed + rounds; seed++) {
  for (const { name, samples, damage = mutate, check } of targets) {
    const dice = new Dice(seed);
    const text = damage(dice.pick(samples), samples, dice);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    try {
      const before = process.cpuUsage();
      await check(text, dice, folder);
      const ms = process.cpuUsage(before).user / 1000;
      if (ms > SLOW_MS) throw new Error(`it took ${Math.round(ms)} ms`);
    } catch (error) {
      const path = `${ROOT}/dist/fuzz/${name}-${seed}.txt`;
      mkdirSync(`${ROOT}/dist/fuzz`, { recursive: true });
      writeFileSync(path, text);
      const place = /\n\s+at .*\/((?:src|adapters|scripts)\/.*?:\d+)/.exec((error as Error).stack ?? "")?.[1];
      console.log(`${path}: ${place ?? ""} ${String(error).replace(/\s+/g, " ").slice(0, 200)}`);
      faults++;
    }
    rmSync(folder, { recursive: true });
  }
}
console.log(`${rounds * targets.length} inputs from seed ${firstSeed}, ${faults} faults`);
process.exitCode = Number(faults > 0);
