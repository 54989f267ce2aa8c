// Measures the figures in docs/benchmarks.md: npm run bench -- [<topic> [<argument>…]]
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";

const topics = readdirSync(new URL("./bench", import.meta.url))
  .filter((name) => name.endsWith(".ts"))
  .map((name) => name.slice(0, -3))
  // The headline figure comes first.
  .sort((a, b) => Number(b === "calls") - Number(a === "calls"));
const asked = process.argv.slice(2, 3).filter((name) => topics.includes(name));
if (process.argv.length > 2 && asked.length === 0) throw new Error(`the topics are ${topics.join(", ")}`);

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, ${process.platform} ${process.arch}\n`);
for (const topic of asked.length > 0 ? asked : topics) {
  console.log(`## ${topic}\n`);
  await (await import(`./bench/${topic}.ts`)).default(...process.argv.slice(3));
}
