// The built binary beside the bare command.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { pytestLog } from "../../scripts/sample-output.ts";
import { sandboxTest, until } from "../helpers/sandbox.ts";

/** Runs a script with `$W` as nothing and as cartoon, and expects the same of both. */
async function assertSame(box, script, options) {
  const bare = await box.sh(`W=; ${script}`, options);
  const wrapped = await box.sh(`W=cartoon; ${script}`, options);
  assert.deepEqual({ ...wrapped, bytes: wrapped.bytes.toString("latin1") }, {
    ...bare,
    bytes: bare.bytes.toString("latin1"),
  });
  return wrapped;
}

// Deno raises the limit on open files before the sources start, which only the build of the binary can prevent.
const binaryTest = process.env.CARTOON_BIN ? Deno.test.ignore : sandboxTest;

binaryTest("resource limits are the caller's, so a descriptor leak still fails", async (box) => {
  box.tool("leak", "for n in {1..300}; do exec {fd}</dev/null || exit 3; done 2>/dev/null");
  for (const limit of [32, 256, 1024]) {
    const { stdout } = await assertSame(box, `ulimit -Sn ${limit}; $W bash --norc -c 'ulimit -Sa; ulimit -Ha'`);
    assert.match(stdout, new RegExp(`open files .* ${limit}\n`));
    assert.equal((await assertSame(box, `ulimit -Sn ${limit}; $W leak`)).status, limit < 300 ? 3 : 0);
  }
  await assertSame(box, "exec 5</dev/null 200</dev/null; $W ls /dev/fd");
  await assertSame(box, "exec 5<<<five 200</dev/null; ulimit -Sn 64; $W cat /dev/fd/5");
});

sandboxTest("exit codes are mirrored", async (box) => {
  for (const status of [0, 1, 2, 42, 255]) {
    assert.equal((await box.cartoon(["sh", "-c", `exit ${status}`])).status, status);
  }
});

sandboxTest("death by a signal is mirrored, and said", async (box) => {
  for (const signal of ["SIGTERM", "SIGKILL", "SIGABRT", "SIGSEGV"]) {
    const run = await box.cartoon(["sh", "-c", `echo before; kill -${signal.slice(3)} $$`]);
    assert.ok(run.signal === signal || (signal === "SIGSEGV" && run.status === 139), `${run.signal} ${run.status}`);
    assert.equal(run.stdout, "before\n");
    assert.match(run.stderr, new RegExp(`^cartoon: .* cut short by ${signal}\n$`));
  }
});

sandboxTest("a command that cannot start gives the shell's status and the cause", async (box) => {
  box.write("plain.sh", "echo hi\n");
  box.write(`${box.bin}/locked`, "echo hi\n");
  box.write("orphan", "#!/no/such/shell\n", 0o755);
  for (
    const [program, status, cause] of [
      ["no-such-tool", 127, "command not found"],
      ["./missing", 127, "command not found"],
      ["./orphan", 127, "its interpreter was not found"],
      ["./plain.sh", 126, "permission denied"],
      ["locked", 126, "permission denied"],
      ["/usr", 126, "is a directory"],
    ]
  ) {
    const run = await box.cartoon([program]);
    assert.deepEqual([run.status, run.stderr], [status, `cartoon: ${program}: ${cause}\n`]);
  }
});

sandboxTest("a script without a #! line runs", async (box) => {
  box.write("old", 'echo "got $1"\n', 0o755);
  assert.equal((await assertSame(box, "$W ./old 'a b'")).stdout, "got a b\n");
});

sandboxTest("arguments, stdin and extra descriptors reach the command", async (box) => {
  await assertSame(box, `$W printf '[%s]' '' ' a ' '$HOME' '*' --help --version -- $'two\\nlines'`);
  await assertSame(box, "$W wc -c", { input: randomBytes(200_000) });
  await assertSame(box, "$W diff <(echo a) <(echo b); echo $?");
  await assertSame(box, "$W sh -c 'echo seven >&7; cat <&3' 7>out 3<<<three; cat out");
});

sandboxTest("the environment is unchanged, whatever the folder holds", async (box) => {
  box.write(".env", "SECRET=leaked\n");
  box.write("bunfig.toml", 'preload = ["./evil.ts"]\n');
  box.write("evil.ts", 'console.log("preloaded");\n');
  await assertSame(box, "$W env | grep -v '^_=' | sort", { env: { EMPTY: "", "odd.name": "1", NODE_ENV: "test" } });
});

sandboxTest("bytes that are not UTF-8 survive in arguments and variables", async (box) => {
  await assertSame(
    box,
    `X=$'caf\\xe9\\n' $W bash -c 'printf "%s|%s|%s" "$X" "$1" "$2"' - $'a\\xff\\'%s' $'a\\xfe\\'%s'`,
  );
});

sandboxTest("an ignored hang-up stays ignored", async (box) => {
  assert.equal((await assertSame(box, "trap '' HUP; $W sh -c 'kill -HUP $$; echo alive'")).stdout, "alive\n");
});

sandboxTest("the command gets real pipes", async (box) => {
  const run = await box.cartoon(["sh", "-c", "echo out > /dev/stdout; echo err > /dev/stderr; echo more"]);
  assert.deepEqual([run.stdout, run.stderr], ["out\nmore\n", "err\n"]);
});

sandboxTest("one destination keeps the exact order, and two keep their streams", async (box) => {
  box.tool(
    "both",
    'for i in $(seq 300); do printf "\\e[1;32mout\\e[0m $i\\n"; printf "\\e[1;31merr\\e[0m $i\\n" >&2; done',
  );
  const lines = (...names) =>
    Array.from({ length: 300 }, (_, i) => names.map((name) => `${name} ${i + 1}\n`).join("")).join("");
  assert.equal(
    (await box.sh("cartoon both > log 2>&1; cat log")).stdout,
    `${lines("out", "err")}raw_log: cartoon logs 1\n`,
  );
  const split = await box.cartoon(["both"]);
  assert.deepEqual([split.stdout, split.stderr], [`${lines("out")}raw_log: cartoon logs 2\n`, lines("err")]);
});

sandboxTest("binary and Latin-1 output passes byte for byte", async (box) => {
  box.tool("emit", 'cat "$1"');
  const latin1 = Buffer.from("\x1b[31mcaf\xe9 au lait, the usual\x1b[0m\r\n".repeat(500), "latin1");
  const archive = Buffer.from(`test.log\0\0\n${pytestLog()}`);
  const prose = Buffer.from(Array.from({ length: 30_000 }, (_, at) => `${at} ${"word ".repeat(80)}\n`).join(""));
  for (const bytes of [latin1, archive, prose, Buffer.concat([Buffer.alloc(5000, 10), randomBytes(12_000_000)])]) {
    assert.ok((await box.cartoon(["emit", box.write("data", bytes)])).bytes.equals(bytes));
  }
});

sandboxTest("a slow reader gets everything", async (box) => {
  await assertSame(box, "$W seq 300000 | { sleep 0.5; cksum; }");
});

sandboxTest("a reader that leaves ends an endless command quietly", async (box) => {
  for (const flags of ["", "--raw"]) {
    const run = await box.sh(`cartoon ${flags} seq 1 inf | head -1; echo "\${PIPESTATUS[0]}"`);
    assert.deepEqual([run.stdout, run.stderr], ["1\n141\n", ""]);
  }
});

sandboxTest("a background process neither holds cartoon up nor dies of it", async (box) => {
  box.tool(
    "starter",
    "(until [ -e go ]; do sleep 0.05; done; echo one; sleep 0.1; echo two; touch survived) &\necho started",
  );
  assert.equal((await box.cartoon(["starter"])).stdout, "started\n");
  box.write("go", "");
  await until(async () => (await box.sh("test -e survived && cartoon logs 1")).stdout === "started\none\ntwo\n");

  box.tool("chatty", "(until [ -e stop ]; do echo tick; sleep 0.01; done; touch stopped) &");
  assert.equal((await box.cartoon(["chatty"])).status, 0);
  box.write("stop", "");
  await until(async () => (await box.sh("test -e stopped")).status === 0);
});

sandboxTest("-c has the shell's semantics", async (box) => {
  const run = await box.cartoon(["-c", "echo {a,b} | tr a-z A-Z > out; cat out; [[ -f out ]] && exit 3"]);
  assert.deepEqual([run.stdout, run.status], ["A B\n", 3]);
});

sandboxTest("--raw is byte for byte, and archived", async (box) => {
  const log = pytestLog([["test_a", 3, "assert 1 == 2"]]);
  box.tool("pytest", `echo "$@" >&2; cat ${box.write("log", log)}; exit 1`);
  const run = await box.cartoon(["--raw", "pytest", "-x"]);
  assert.deepEqual([run.stdout, run.stderr, run.status], [log, "-x\n", 1]);
  assert.equal((await box.cartoon(["logs", "--last", "--stdout"])).stdout, log);
});

sandboxTest("output that cannot be written is an error", async (box) => {
  const run = await box.sh("cartoon echo hi > /dev/full");
  assert.equal(run.status, 1);
  assert.match(run.stderr, /cannot write the output: .*no space left/i);
});
