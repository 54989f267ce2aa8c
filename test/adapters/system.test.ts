import assert from "node:assert/strict";
import fc from "fast-check";
import { reduce } from "../../src/mod.ts";

const read = async (text, command, exitCode = 0) => (await reduce({ text, command, exitCode })).text;
const updates = (last) => Array.from({ length: last + 1 }, (_, n) => `Updating files: ${n}% (${n}/100)`).join("");

Deno.test("git: progress that stopped keeps its last state, and a message on its line stays", async () => {
  assert.match(await read(`${updates(45)}\n`, "git checkout v2", 143), /^Updating files: 45% \(45\/100\)\n/);
  assert.match(await read(`${updates(45)}error: disk full\n`, "git checkout v2", 1), /^error: disk full\n/);
});

Deno.test("git: the hint after a commit of nothing stays whole", async () => {
  const hint = 'no changes added to commit (use "git add" and/or "git commit -a")';
  const status = 'Changes not staged for commit:\n  (use "git add <file>..." to update what will be committed)\n' +
    `\tmodified:   a.c\n\n${hint}\n`;
  for (const command of ["git commit -m fix", "./release.sh"]) {
    assert.ok((await read(status, command, 1)).includes(hint));
  }
  assert.doesNotMatch(await read(status, "git status"), /use "git/);
});

Deno.test("git: machine formats and diffs stay byte for byte", async () => {
  const paths = Array.from({ length: 20 }, (_, n) => `src/main/java/org/example/shop/Cart${n}.java`);
  for (const [flag, end] of [["--porcelain", "\n"], ["--short", "\n"], ["-z", "\0"]]) {
    const text = paths.map((path) => ` M ${path}${end}`).join("");
    assert.equal(await read(text, `git status ${flag}`), text);
  }
  const diff = '@@ -1,2 +1,2 @@\n  (use "git restore --staged <file>..." to unstage)\n-a\n+b\n';
  assert.ok((await read(`${updates(100)}\n${diff}`, "git checkout v2 && git diff")).includes(diff));
});

Deno.test("git: every path and state can be read back from a grouped status", () => {
  const folder = fc.array(fc.constantFrom("src/", "main/java/org/example/", "shop-service/", "a b/"), { maxLength: 4 });
  const entry = fc.tuple(fc.constantFrom("modified", "new file"), folder, fc.constantFrom("A.java", "b,c", "d e", "f/"))
    .map(([state, folders, name]) => [state, folders.join("") + name]);
  return fc.assert(
    fc.asyncProperty(fc.uniqueArray(entry, { selector: String, maxLength: 40, size: "max" }), async (entries) => {
      entries.sort(([, a], [, b]) => a.localeCompare(b));
      const listed = entries.map(([state, path]) => `\t${state}:   ${path}\n`).join("");
      let heading;
      const found = (await read(`Changes to be committed:\n${listed}`, "git status")).split("\n").flatMap((line) => {
        heading = /^\tin (.*):$/.exec(line)?.[1] ?? heading;
        const [, indent, state, path] = /^\t( *)(modified|new file): +(.*)$/.exec(line) ?? [];
        if (!state) return [];
        const [, start = path, names = ""] = /^(.*)\{(.*)\}$/.exec(path) ?? [];
        return names.split(",").map((name) => [state, (indent ? heading : "") + start + name]);
      });
      assert.deepEqual(found, entries);
    }),
    { seed: 7, numRuns: 100 },
  );
});

Deno.test("apt: the list of packages stays where none was set up", async () => {
  const text = await read(
    "Reading package lists...\nBuilding dependency tree...\nReading state information...\n" +
      "The following NEW packages will be installed:\n  libcart1 shop\nDo you want to continue? [Y/n] Abort.\n",
    "apt-get install shop",
    1,
  );
  assert.match(text, /^The following NEW packages will be installed:\n {2}libcart1 shop\n.*Abort/);
});

Deno.test("curl: a body that starts with a digit on the meter's line stays whole", async () => {
  const heading = "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current\n" +
    "                                 Dload  Upload   Total   Spent    Left  Speed\n";
  const meter = (percent) =>
    `${percent}  878k  ${percent}  878k    0     0  5421k      0 --:--:-- --:--:-- --:--:--     0`;
  assert.match(await read(`${heading}${meter("  0")}${meter("100")}42 items\n`, "curl host"), /^42 items\n/);
  assert.ok((await read(`${heading}${meter(" 45")}\n`, "curl host", 143)).includes(meter(" 45")));
});

Deno.test("OpenTofu: a change that has not ended stays", async () => {
  const still = (seconds) => `db.main["a"]: Still creating... [${seconds}s elapsed]\n`;
  const text = await read(`db.main["a"]: Creating...\n${[10, 20, 30].map(still).join("")}`, "terraform apply", 143);
  assert.ok(text.startsWith(still(30)), text);
});

Deno.test("a script's lines that only look like a tool's stay", async () => {
  const text = Array.from(
    { length: 15 },
    (_, n) => `checking disk ${n}... ok\nPASS: disk${n}\nRemoving var/cache/shop/pages/${n}\napp.db: Loading...\n`,
  ).join("") + "Setting up the shop (1.0) ...\nCounting objects: 12 found\n";
  assert.equal(await read(text, "./maintain.sh"), text);
});

Deno.test("git: a status loses its hints beside a diff, which stays whole", async () => {
  const status = 'Changes not staged for commit:\n  (use "git add <file>..." to update what will be committed)\n' +
    "\tmodified:   a.c\n\n";
  const diff = "diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1,3 +1,3 @@\n \n \n-a\n+b\n";
  const text = await read(status + diff, "git status && git diff");
  assert.ok(text.includes(diff) && text.includes("modified:   a.c") && !text.includes("(use "), text);
});

Deno.test("git: the advice on a branch's name goes whole", async () => {
  const first = "hint: Using 'master' as the name for the initial branch.";
  const advice = [
    "hint: ",
    "hint: Names commonly chosen instead of 'master' are 'main', 'trunk' and",
    "hint: \tgit branch -m <name>",
  ];
  assert.equal(
    await read(`${[`${first} This default branch name`, ...advice].join("\n")}\n`, "git init"),
    `${first}\n`,
  );
});
