import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dirname, "..");
const FILES = ["src", "adapters"].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith(".ts")).map((name) =>
    join(folder, name)
  )
);

/** Imports of types and lazy imports count too. */
function importsOf(file) {
  const text = readFileSync(join(ROOT, file), "utf8");
  return [...text.matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)].map(([, path]) => join(dirname(file), path));
}

Deno.test("no file imports itself, by however long a way", () => {
  const cycles = [];
  const done = new Set();
  function visit(file, way) {
    if (way.includes(file)) cycles.push([...way.slice(way.indexOf(file)), file].join(" → "));
    else if (!done.has(file)) {
      for (const next of importsOf(file)) visit(next, [...way, file]);
      done.add(file);
    }
  }
  for (const file of FILES) visit(file, []);
  assert.ok(done.size > 100);
  assert.deepEqual(cycles, []);
});
