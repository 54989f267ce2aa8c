import assert from "node:assert/strict";
import fc from "fast-check";
import { ADAPTERS } from "../../adapters/mod.ts";
import { decisionFunction } from "../../src/agents/shell/decision-function.ts";
import { judgeScript } from "../../src/agents/wrap/judge-script.ts";
import { mayWrap } from "../../src/agents/wrap/may-wrap.ts";
import { plainCheck } from "../../src/agents/wrap/plain-check.ts";
import { wrapRules } from "../../src/agents/wrap/wrap-rules.ts";
import { wrappedHead } from "../../src/agents/wrap/wrapped-head.ts";
import { shellQuote } from "../../src/text/shell-quote.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { shells } from "../helpers/shells.ts";

const config = { commands: new Map([["just check", { wrap: true }], ["oxlint", { wrap: false }]]) };
const rules = wrapRules(config);
const list = (text) => text.trim().split(/\s*[,\n]\s*/);

const WRAPPED = list(`
  pytest -q, python -m pytest, python3.12 -u -W error -m pytest -x, uv run pytest, uv run --with x python -m pytest
  uv -q run pytest, poetry run pytest, .venv/bin/pytest, npx jest, npx -y jest@29 --ci, ./node_modules/.bin/tsc --noEmit
  npm test, npm t, npm ci, npm run lint, npm -s run test:unit, npm run -w web build, npm test -- server, npm run test:run
  pnpm test, pnpm --filter web run typecheck, pnpm vitest run, pnpm exec eslint ., yarn jest, yarn build, bun test
  bun run build, bunx tsc, node --test, make, make -j4 test, make -C server check, make test PREFIX=/install, go test ./...
  go -C api vet ./..., ./gradlew test, ./gradlew --no-daemon :server:test, ./gradlew integrationTest, mvn -q clean verify
  timeout 60 pytest, timeout -s KILL 5m npm test, env CI=1 pytest, nice -n 5 make, bundle exec rspec, just check all`);

const LEFT = list(`
  python script.py, python, python -m http.server, python -m pip install pytest, python script.py -m pytest
  python -c pytest, uv run app.py, uv pip install pytest, uv sync, npm install, npm i jest, npm publish, npm start
  npm run dev, npm run deploy, npm run build:deploy, npm run test:watch, npm test -- --watch, npm run testify, yarn
  yarn add jest, yarn install, yarn publish, pnpm add -D vitest, pnpm install, pnpm dev, bun install, bun app.ts
  npx vite, npx serve, node app.js, node app.js --test, jest --watchAll, vitest watch, tsc -w, pytest --pdb
  make install, make test deploy, make serve, make run, make publish-docs, go run ., go install, go get x, cargo run
  cargo publish, cargo install x, ./gradlew build publish, ./gradlew bootRun, ./gradlew test -t, mvn deploy
  mvn compile spring-boot:run, timeout 5 python app.py, timeout 5, env, sudo pytest, terraform plan, docker build .
  kubectl get pods, git diff, cat pytest, pytest --version, env CARTOON_NO_WRAP=1 pytest, just deploy, oxlint src`);

Deno.test("dev-loop commands are wrapped, and no others", () => {
  const declared = ADAPTERS.flatMap(({ commands }) => commands).filter((command) => command !== "oxlint");
  assert.deepEqual([...WRAPPED, ...declared].filter((command) => !wrappedHead(rules, command.split(" "))), []);
  assert.deepEqual(LEFT.filter((command) => wrappedHead(rules, command.split(" "))), []);
  assert.deepEqual([...WRAPPED, ...declared].filter((command) => !mayWrap(command, config)), []);
});

sandboxTest("the shell decides as the hooks do", async (box) => {
  const known = [...WRAPPED, ...LEFT].map((command) => command.split(" "));
  const word = fc.constantFrom(...known.flat(), "", "a b", "*", "it's", "[x]", "$(x)");
  const mutated = fc.tuple(fc.constantFrom(...known), fc.nat(4), fc.nat(1), word)
    .map(([argv, at, gone, word]) => argv.toSpliced(at + 1, gone, word));
  const long = [62, 63, 64, 65].map((count) => ["make", ...Array(count).fill("a"), "deploy"]);
  const commands = [...known, ...long, ...fc.sample(mutated, { numRuns: 1000, seed: 5 })];
  const calls = commands.map((argv) => `__cartoon_wanted ${argv.map(shellQuote).join(" ")}; echo $?`);
  const script = box.write("decide.sh", [decisionFunction(rules), ...calls].join("\n"));
  for (const shell of shells.tested.filter((shell) => shell !== "fish")) {
    const { stdout, stderr } = await box.start([shell, script]).done;
    assert.equal(stderr, "");
    const answers = stdout.split("\n");
    assert.deepEqual(
      commands.filter((argv, at) => answers[at] !== (wrappedHead(wrapRules(config, argv.join(" ")), argv) ? "0" : "1")),
      [],
    );
  }
});

Deno.test("a finished shell string is judged as a whole", () => {
  const verdicts = {
    dev: ["cd api && A=1 pytest 2>&1", "bash -lc 'pytest -q'", "time pytest", "tsc; npm test; echo $?", "(cd a; make)"],
    piped: ["pytest | tail", "(pytest; tsc) | grep x", "bash -c 'pytest | head'", "for a in b; do make; done |& cat"],
    other: ["make  deploy", "pytest; cat log", "npm install && npm test", "echo pytest", "echo $(pytest)", "", "'"],
  };
  for (const [verdict, scripts] of Object.entries(verdicts)) {
    for (const script of scripts) assert.equal(judgeScript(script, config), verdict, script);
  }
});

Deno.test("only one plain test, lint or type-check command is rewritten", () => {
  const plain = [
    "pytest -k 'a; b' tests/*.py",
    'npx jest -t "x y"',
    "npm run lint",
    "go vet ./...",
    "tsc",
    "./gradlew test",
  ];
  for (const script of plain) assert.equal(plainCheck(` ${script} # why\n`, config), script);
  const others = [
    ...["make", "npm ci", "npm run build", "go build", "cartoon pytest", "pytest --pdb", "pytest\nrm x", "pytest 'a"],
    ...list(`pytest; rm x, pytest && rm x, pytest | tail, pytest > x, pytest &, A=1 pytest, pytest $(rm x), pytest $A
      pytest "\`rm x\`", pytest <(rm x), (pytest), ! pytest, time pytest, pytest <<< x, pytest "$(rm x)"`),
  ];
  assert.deepEqual(others.filter((script) => plainCheck(script, config)), []);
});
