import assert from "node:assert/strict";
import { sandboxTest } from "../helpers/sandbox.ts";

/** Adopts orphans as a container's first process does, runs its arguments many times, and prints how many it got. */
const ADOPTER = `import ctypes, os, subprocess, sys
PR_SET_CHILD_SUBREAPER = 36
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
for _ in range(30): subprocess.run(sys.argv[1:], capture_output=True, check=True)
orphans = 0
try:
    while os.wait(): orphans += 1
except ChildProcessError:
    print(orphans)`;

sandboxTest("a run leaves no process behind", async (box) => {
  for (const args of [["true"], ["--raw", "seq", "900"], ["-c", "seq 900 | cat"], ["-c", "env 2>&1 | tail -3"]]) {
    const { stdout, stderr } = await box.start(["python3", "-c", ADOPTER, "cartoon", ...args]).done;
    assert.equal(stdout, "0\n", `${args.join(" ")}${stderr}`);
  }
});
