// Generated command lines, each run with and without cartoon.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { sandboxTest } from "../helpers/sandbox.ts";
import { agentShells, shells } from "../helpers/shells.ts";
import { installRoutes, ROUTES, runLine } from "./routes.ts";

const steps = (text) => text.trim().split(/\n\s*/).map((step) => step.replaceAll("⏎", "\n"));

/** `say` prints enough to start cartoon, and nothing that it would change. */
const STEPS = steps(String.raw`
  say; trap 'echo bye $?' EXIT; false
  trap 'echo trapped' ERR; say | tail -1; false; true
  trap 'echo got it' USR1; kill -USR1 $$; say; trap
  exec say
  exec >moved 2>&1; say
  . ../redirect.sh; pytest; pytest | tail -2
  exec 3>three; say >&3; say
  command exec 4>four; command . /dev/null; hash -r; say; hash say; type say; command -v tail grep pytest
  sleep 0.1 & say; wait; echo waited $?
  sleep 5 & say; kill $!; wait $! 2>/dev/null; echo $?
  (sleep 0.2; echo late >late) & say; wait $!
  cat <<E | tail -1⏎one⏎$((1 + 1))⏎E⏎say
  sh <<'E' 2>&1 | tail -1⏎echo one; echo two >&2⏎E⏎say
  (say; exit 3) | tail -20 | head -30; echo "${"$"}{PIPESTATUS[@]-} ${"$"}{pipestatus[@]-}"
  false; say $? | tail -1; say | grep nothing; echo $?
  set -e -o pipefail; false | tail -1; echo DEPLOYED
  set -e -o pipefail; sh -c 'exit 3' | tail -1; echo DEPLOYED
  set -o pipefail; sh -c 'exit 3' | tail -1 || echo failed $?; ! say | head -40; echo $?
  set -eu; say | grep -v word3 | tail -2; say $unset | tail -1; echo after
  set -C; say | tail -1; IFS=:; say | head -1
  set -x; say; set +x; say | tail -1; set -x
  set -a; A=1; say; env | grep -c -i __cartoon
  say; echo "$0" $# "$-" $SHLVL; umask; ulimit -Sn; ulimit -Hn; ulimit -s
  ulimit -Sn 200; say; sh -c 'ulimit -Sn'
  say; env | grep -v '^CARTOON_SHELL=\|^_=\|PWD=' | sort
  say; sh -c 'ls /dev/fd; grep ^SigIgn /proc/self/status' | cat
  say; kill -TERM $$
  say; sh -c 'kill -9 $$' 2>&1 | tail -1; exit 7
  say; no-such-program; no-such-program | tail -1
  mkdir d; cd d; say; rmdir ../d
  say; printf 'a\0b\n' | tail -1; yes | head -2; seq 100000 | tail -2
  for n in 1 2 3; do say $n | tail -1; done; if say | grep word2; then echo found; fi
  say | tee copy | tail -1; say 2>&1 >/dev/null | tail -1; say | (head -1; cat >/dev/null)
  f() { say | tail -1; }; f >from-function; f; { say | head -1; } >from-group
  pytest | grep -c PASSED; pytest | wc -l; pytest | tail -3 | wc; pytest | head -c 50
  pytest >out; echo $?; x=$(pytest | tail -1); echo "$x"; y=$(pytest); echo ${"$"}{#y}
  bash -c pytest | wc -l; bash -c 'pytest | tail -3' >nested; ../nested.sh | cksum
  cat ../../false.log; sed -n '1,99p' ../../true.log | tail -80
  grep -n word ../words missing; cat ../bytes | grep -ra x -
  cd .. && grep -rah '' bytes; cd /nowhere
  cd .. && grep -rah '' bytes-long
  CARTOON_NO_WRAP=1 pytest; CARTOON_NO_SHIM=x pytest | tail -2
  find "$TMPDIR" -mindepth 1 -delete; say | tail -1
  say; if true; then
`);

/** Each puts a step into other surroundings. */
const FORMS = [
  (step) => step,
  (step) => `(${step}\n); echo $?`,
  (step) => `true && {\n${step}\n} || echo failed`,
  (step) => `set -o pipefail; ${step}`,
  (step) => `# it's a comment\nsay | tail -1\n${step}`,
  (step) => `{ ${step}\n} >all 2>&1`,
];

/** What a line printed, how it ended and the files that it left. */
async function observe(box, route, shell, line, isWired, name) {
  const cwd = join(box.project, name);
  mkdirSync(cwd);
  const result = await runLine(box, route, shell, line, { isWired, cwd, env: { TMPDIR: cwd }, timeout: 10_000 });
  const files = readdirSync(cwd, { withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ name }) => [name, readFileSync(join(cwd, name), "latin1")]);
  const text = JSON.stringify({ ...result, files }, null, 1).replaceAll(cwd, "<folder>");
  // Process ids and the folder of each call differ from run to run.
  return text.replace(/call-\d+| +\d+ +(?=Killed|Terminated|Done)/g, "").replaceAll("\\n", "\n");
}

async function prepare(box) {
  await installRoutes(box);
  const words = Array.from({ length: 12 }, (_, at) => `word${at} ${crypto.randomUUID().replace(/\d/g, "x")}\n`);
  box.write("words", words.join(""));
  // It writes once, so that no race with `head` decides its status.
  box.tool("say", `exec cat <<E\n${words.join("")}said $*\nE`);
  box.write("redirect.sh", "exec >redirected 2>&1\n");
  box.write("nested.sh", "#!/bin/bash\npytest\npytest | tail -1\n", 0o755);
  const bytes = Buffer.from("x\x01\x7f\xff\\ \t\r\n\n x\xe2\x82\x00y\x01\n", "latin1");
  box.write("bytes", bytes);
  box.write("bytes-long", Buffer.concat(Array(200).fill(bytes)));
}

/** Beside other steps, these would print a report or process ids, share files, or race with their own shell's death. */
const UNSTEADY = /\.log|redirect|rmdir|cd \.\.|set -x|^\(.*\$\$/m;

const GENERATED = 15;

function linesFor(route, shell) {
  const step = fc.constantFrom(...STEPS);
  const form = fc.constantFrom(...FORMS);
  const generated = fc.tuple(form, step, form, step).map(([a, first, b, second]) => `${a(first)}\n${b(second)}`)
    .filter((line) => !UNSTEADY.test(line));
  const seed = Number(process.env.SEED ?? route.length + shell.length);
  return [
    ...STEPS,
    ...shells.thorough ? fc.sample(generated, { numRuns: Number(process.env.FUZZ ?? GENERATED), seed }) : [],
  ];
}

for (const shell of agentShells()) {
  for (const route of Object.keys(ROUTES).filter((route) => shells.thorough || !route.includes("/proc"))) {
    sandboxTest(`${shell}, ${route}: a line does what it does without cartoon`, async (box) => {
      await prepare(box);
      const waiting = [...linesFor(route, shell).entries()];
      const differences = [];
      await Promise.all(Array.from({ length: 3 }, async () => {
        for (let next; (next = waiting.shift());) {
          const [at, line] = next;
          const bare = await observe(box, route, shell, line, false, `bare-${at}`);
          const wired = await observe(box, route, shell, line, true, `wired-${at}`);
          const only = (text, other) => text.split("\n").filter((row) => !other.split("\n").includes(row)).slice(0, 6);
          if (wired !== bare) differences.push({ line, bare: only(bare, wired), wired: only(wired, bare) });
        }
      }));
      assert.deepEqual(differences.slice(0, 5), []);
    });
  }
}
