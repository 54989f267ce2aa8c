// Feeds damaged input to the parsers: npm run fuzz -- [<rounds> [<first seed>]]
import { mkdirSync, writeFileSync } from "node:fs";
import "./vocabulary.ts";
import { ROOT } from "./compile.ts";
import { Dice, mutate } from "./fuzz/mutate.ts";
import { TARGETS } from "./fuzz/targets.ts";

/** No input here is large, so more CPU time than this means work that grows faster than its input. */
const SLOW_MS = 700;

const [rounds = 5000, firstSeed = Date.now() % 1e9] = process.argv.slice(2).map(Number);
let faults = 0;
for (let seed = firstSeed; seed < firstSeed + rounds; seed++) {
  for (const { name, samples, check } of TARGETS) {
    const dice = new Dice(seed);
    const text = mutate(dice.pick(samples), samples, dice);
    try {
      const before = process.cpuUsage();
      await check(text, dice);
      const ms = process.cpuUsage(before).user / 1000;
      if (ms > SLOW_MS) throw new Error(`it took ${Math.round(ms)} ms`);
    } catch (error) {
      const path = `${ROOT}/dist/fuzz/${name.split(" ")[0]}-${seed}.txt`;
      mkdirSync(`${ROOT}/dist/fuzz`, { recursive: true });
      writeFileSync(path, text);
      console.log(`${path}: ${(error as Error).stack?.split("\n", 2).join("").slice(0, 300)}`);
      faults++;
    }
  }
}
console.log(`${rounds * TARGETS.length} inputs from seed ${firstSeed}, ${faults} faults`);
process.exitCode = Number(faults > 0);
