import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";

const read = (lines, command = "./check.sh") => reduce({ text: lines.join("\n") + "\n", command, exitCode: 1 });
const report = async (lines, command) => (await read(lines, command)).reports[0];
const BANNER = ["", "> shop@1.0.0 test", `> jest ${"--no-cache ".repeat(20)}`, ""];

Deno.test("npm: a quotation is no banner", async () => {
  const { text } = await read([...BANNER, "mail:", "", "> hello", "> world", ""]);
  assert.doesNotMatch(text, /jest/);
  assert.match(text, /> hello\n> world/);
});

Deno.test("npm: the command and output of a failed install script stay", async () => {
  const failure = [
    "npm error code 1",
    "npm error command sh -c node-gyp rebuild",
    "npm error Options:",
    "npm error -j",
  ];
  assert.ok((await read([...BANNER, ...failure])).text.includes(failure.join("\n")));
});

Deno.test("eslint: Windows paths, and a run that is cut off", async () => {
  const { diagnostics, unfinished } = await report(["", "C:\\my app\\a.js", "  1:2  error  Missing semicolon  semi"]);
  assert.deepEqual([diagnostics[0].file, diagnostics[0].code, unfinished], ["C:/my app/a.js", "semi", true]);
});

Deno.test("eslint: an excerpt inside a message leaves its label", async () => {
  const { diagnostics } = await report([
    "/app/a.js",
    "  5:5  error  Error: State is set in an effect",
    "",
    "/app/a.js:5:5",
    "> 5 |     setX(a);",
    "    |     ^^^^ Set here",
    "  6 |   });  hooks/no-set",
    "  7:1  error  Missing semicolon  semi",
    "",
    "✖ 2 problems (2 errors, 0 warnings)",
  ]);
  assert.deepEqual(diagnostics.map(({ file, code }) => `${file} ${code}`), [
    "/app/a.js hooks/no-set",
    "/app/a.js semi",
  ]);
  assert.deepEqual(diagnostics[0].details, ["Set here"]);
});

Deno.test("eslint: yamllint's rows are left to its own adapter", async () => {
  assert.equal(
    (await report(["./a.yml", "  1:1       warning  no document start  (document-start)"])).tool,
    "yamllint",
  );
});

Deno.test("tsc: paths with brackets, drives and a workspace's prefix", async () => {
  const files = ["app/(shop)/page.tsx", "C:\\app\\a.ts", "packages/cart bundle: src/a.ts"];
  const { diagnostics } = await report(files.map((file) => `${file}(3,1): error TS2304: Cannot find name 'x'.`));
  assert.deepEqual(diagnostics.map(({ file }) => file), files.map((file) => file.replaceAll("\\", "/")));
});

Deno.test("tsc: a line that starts with a number is no excerpt", async () => {
  const excerpt = ["a.ts:3:1 - error TS2304: Cannot find name 'x'.", "", `3 ${"x + ".repeat(50)}`, "  ~", ""];
  const { text, changed } = await read([...excerpt, "12 files were copied"]);
  assert.ok(changed);
  assert.match(text, /^12 files were copied$/m);
});

Deno.test("biome: warnings that fail the run say so", async () => {
  const rule = "━".repeat(30);
  const { diagnostics } = await report([
    ...[`a.js:1:1 lint/style/useConst ${rule}`, "", "  ! Use const.", ""],
    ...[`check ${rule}`, "", "  × Some warnings were emitted while running checks.", ""],
  ]);
  assert.deepEqual(diagnostics.map(({ severity }) => severity), ["warning", "error"]);
});

Deno.test("oxlint: another tool's box is not claimed", async () => {
  assert.deepEqual((await read(["  x Expected ';'", "   ,-[a.js:1:5]", " 1 | let a b", "   `----"])).reports, []);
});

Deno.test("prettier: no success is reported when no file could be read", async () => {
  const lines = ["Checking formatting...", "[error] No files", "All matched files use Prettier code style!"];
  assert.deepEqual((await read(lines)).reports, []);
});

Deno.test("oxlint: a label in a second excerpt keeps its line", async () => {
  const box = (
    line,
    label,
  ) => [`   ,-[a.js:${line}:1]`, ` ${line} | let a`, " ... : ", `   :  \`-- ${label}`, "   `----"];
  const lines = ["  x eslint(no-shadow): Shadowed.", ...box(1, "first"), ...box(40, "again"), "  help: Rename it."];
  assert.deepEqual((await report(lines)).diagnostics[0].details, ["first", "line 40: again", "help: Rename it."]);
});

Deno.test("biome: an excerpt of many lines is dropped whole", async () => {
  const excerpt = ["     9 │ a", "   > 10 │ b", "        │ ^", "     ...", "  > 100 │ c"];
  const lines = [`a.js:10:1 assist/source/organizeImports ${"━".repeat(30)}`, "", "  × Sort these.", ...excerpt];
  assert.equal((await report(lines)).diagnostics[0].details, undefined);
});

Deno.test("a silent pass behind a launcher states its exit status", async () => {
  const text = [...BANNER, ""].join("\n");
  const shown = await reduce({ text, command: "pnpm lint", exitCode: 0, pointer: "cartoon logs 1" });
  assert.equal(shown.text, "exit: 0\nraw_log: cartoon logs 1\n");
});

Deno.test("pnpm -r: a script that has not ended stays announced", async () => {
  const lines = ["apps/a build$ tsc --build --verbose --force", "apps/b build$ vite build", "apps/a build: Done"];
  assert.equal((await read(lines, "pnpm -r build")).text, "apps/b build$ vite build\nexit: 1\n");
});

Deno.test("XO's rows have rules, which tell them from tsd's", async () => {
  const rows = Array.from({ length: 12 }, (_, index) => `  ✖  ${index + 1}:34  Missing semicolon.    @stylistic/semi`);
  const { tool, diagnostics } = await report(["", "  src/a.ts:1:34", ...rows, "", "  12 errors"]);
  assert.deepEqual([tool, diagnostics.length, diagnostics[0].code], ["xo", 12, "@stylistic/semi"]);
});

Deno.test("npm's unknown settings are one warning with every name", async () => {
  const warning = (name) =>
    `npm warn Unknown env config "${name}". This will stop working in the next major version of npm.`;
  const { text } = await read([...["hoist", "linker", "hoist"].map(warning), "built"]);
  assert.match(text, /^npm warn Unknown env config "hoist", "linker"\. This will .* \(×3\)\nbuilt$/m);
});

Deno.test("vite: every chunk that its warning is about stays", async () => {
  const sizes = ["0.40", "3.10", "612.55", "9.00", "1,204.10", "2.00"];
  const files = sizes.map((size, index) => `dist/assets/page-${index}.js   ${size} kB │ gzip: 0.30 kB`);
  const { text } = await read(["computing gzip size...", ...files, "(!) Some chunks are larger than 500 kB"]);
  assert.match(text, /^\S+page-2\.js 612\.55 .*\n\S+page-4\.js 1,204\.10 .*\n… 4 more files\n\(!\) Some chunks/);
});
