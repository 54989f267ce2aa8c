import assert from "node:assert/strict";
import fc from "fast-check";
import { reduce } from "../../src/mod.ts";

const shown = async (command, text) => (await reduce({ text, command, exitCode: 0, pointer: "logs 1" })).text;

/** What an agent reads from the regrouped form, as the lines that the tool printed. */
function rebuild(text) {
  const lines = [];
  let folder = "", file;
  const all = text.split("\n").slice(0, -1);
  all.forEach((line, at) => {
    const names = /^([^\s:]*\/)\{(.+)\}$/.exec(line);
    const numbered = /^\d+([:-])/.exec(line);
    if (/^[^\s:]*\/\{$/.test(line)) folder = line.slice(0, -1);
    else if (line === "}") folder = "";
    else if (line === "--") lines.push(line);
    else if (file && numbered) lines.push(file + numbered[1] + line);
    else if (file && /^[:-]/.test(line)) lines.push(file + line);
    else if (names) lines.push(...names[2].split(" ").map((name) => folder + names[1] + name));
    else if (/^[^\s:]+\.\w+$/.test(line) && /^(?:\d+[:-]|:|-(?!-$))/.test(all[at + 1] ?? "")) file = folder + line;
    else {
      file = undefined;
      lines.push(folder + line);
    }
  });
  return `${lines.join("\n")}\n`;
}

const name = fc.constantFrom("src", "cart-items", "lib_2", "a.b", "tests", "ü");
const path = fc.tuple(fc.constantFrom("", "./", "/home/me/project/"), fc.array(name, { maxLength: 3 }), name).map((
  [root, folders, file],
) => `${root}${[...folders, file].join("/")}.py`);
const code = fc.oneof(fc.string(), fc.constantFrom("", "}", "--", "12:30", "a/b.py:3: x", "  x = {", "\tb\r"));

Deno.test("every hit, number and name of a search can be rebuilt, in its order", async () => {
  let regrouped = 0;
  const file = fc.tuple(path, fc.array(fc.tuple(fc.boolean(), code), { minLength: 1, maxLength: 8 }));
  const property = fc.asyncProperty(
    fc.array(file, { minLength: 1 }),
    fc.boolean(),
    fc.boolean(),
    async (files, numbers, context) => {
      const text = files.map(([path, lines]) =>
        lines.map(([isHit, code], at) => {
          const mark = isHit || !context || at === lines.length - 1 ? ":" : "-";
          return `${path}${mark}${numbers ? `${at + 1}${mark}` : ""}${code}\n`;
        }).join("")
      ).join(context ? "--\n" : "");
      const result = await shown("grep -rn x .", text);
      if (result === text) return;
      regrouped++;
      assert.equal(rebuild(result), text);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 400 });
  assert.ok(regrouped > 200);
});

Deno.test("every path of a listing can be rebuilt, in its order", () =>
  fc.assert(
    fc.asyncProperty(fc.array(path, { minLength: 1, size: "medium" }), fc.boolean(), async (paths, sorted) => {
      const text = `${(sorted ? paths.sort() : paths).join("\n")}\n`;
      assert.equal(rebuild(await shown("find . -name '*.py'", text)), text);
    }),
    { seed: 3, numRuns: 200 },
  ));

const HITS = ["cart.ts:12:  const total = 0;", "cart.ts:40:  return total;", "tax.ts:3:total()"]
  .map((hit) => `/home/me/shop/packages/api/src/${hit}\n`).join("");

Deno.test("a search says each path once, with no pointer, since nothing is left out", async () => {
  const expected =
    "/home/me/shop/packages/api/src/{\ncart.ts\n12:  const total = 0;\n40:  return total;\ntax.ts:3:total()\n}\n";
  for (const command of ["rg -n total", "git grep -n total | head -20", "cd x && find . | xargs grep -n total"]) {
    assert.equal(await shown(command, HITS), expected, command);
  }
});

Deno.test("small results, one file's lines, machine formats and lines with a view stay as they are", async () => {
  assert.equal(await shown("grep -rn x .", "a/b.py:1:x\na/b.py:2:x\n"), "a/b.py:1:x\na/b.py:2:x\n");
  const commands = [
    "grep total build.log",
    "rg --vimgrep total",
    "grep -rZ total .",
    "cat notes; rg total",
    "rg total | cut -c1-99",
  ];
  for (const command of commands) assert.equal(await shown(command, HITS), HITS, command);
});

Deno.test("a hit in a very long line is cut around its match, with a count", async () => {
  const line = `dist/app.min.js:1:${"a=b;".repeat(500)}renderCart(items)${";c=d".repeat(500)}\n`;
  const text = await shown("grep -rn 'render[A-Z]*Cart\\|drawCart' dist", line);
  assert.match(
    text,
    /^dist\/app\.min\.js:1:a=b;.{0,60}…\[\d+ chars\]….{90,110}renderCart\(items\).{80,110}…\[\d+ chars\]…\nraw_log/,
  );
  assert.equal((await reduce({ text: line, command: "grep -rn renderCart dist" })).text, line);
});
