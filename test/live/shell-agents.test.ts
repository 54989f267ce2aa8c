// The real Claude Code and Codex, whose command lines are handled inside their shells.
import assert from "node:assert/strict";
import { join } from "node:path";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { CLIENTS } from "./agents/clients.ts";
import { assertReport, drive, prepare } from "./agents/harness.ts";

const MANAGE = `import unittest

class Numbers(unittest.TestCase):
    pass

for number in range(450):
    setattr(Numbers, f"test_{number}", lambda self, number=number: self.assertNotEqual(number, 7, "seven is refused"))
unittest.main(argv=["manage.py", "-v"])
`;

/** Codex takes the login shell from the user database, so it gets one of its own in the test's namespace. */
function setCodexShell(box, shell) {
  const users = box.write("../passwd", `root:x:0:0::${box.home}:${shell}\n`);
  box.tool("codex", `mount --bind ${users} /etc/passwd && exec ${installToolchain("agents").folder}/bin/codex "$@"`);
}

for (const name of ["claude", "codex"]) {
  for (const shell of ["/bin/bash", "/bin/zsh"]) {
    sandboxTest(`${name} in ${shell}: scripts, paths and filters give reports after setup`, async (box) => {
      prepare(box, name);
      const python = join(installToolchain("python").folder, "bin/python");
      box.write(join(box.home, ".claude/settings.json"), '{"permissions":{"allow":["Bash"]}}');
      box.write(join(box.home, ".zprofile"), `PATH=${box.env.PATH}\n`);
      box.write(join(box.home, ".zshenv"), "export OWN=zshenv\n");
      box.tool("python", `exec ${python} "$@"`);
      box.write("run_tests.sh", "#!/bin/bash\npytest -v\n", 0o755);
      setCodexShell(box, shell);
      box.write("manage.py", MANAGE);
      box.write("sub/saved.log", (await box.sh("pytest -v | tail -90")).stdout);
      assert.equal((await box.cartoon(["setup"], { env: { PATH: box.bin } })).status, 0);

      const lines = [
        "./run_tests.sh",
        `${python} -m pytest -v`,
        "python manage.py test 2>&1 | tail -20",
        "pytest -q -k 'accepted and 449' 2>&1 | tail -20",
        "cd sub && cat saved.log",
        'python -c \'import os; print([os.getenv(name) for name in ("OWN", "ZDOTDIR", "BASH_ENV")])\'; pwd',
        `cd ${box.project} && pytest -v -k 'accepted and 44'`,
      ];
      const { seen } = await drive(box, name, lines, {
        env: { SHELL: shell },
      });
      assertReport(seen[0], CLIENTS[name].exitLine);
      assertReport(seen[1], CLIENTS[name].exitLine);
      for (const fact of [/1 failed, 449 passed/, /seven is refused/, /^exit: 1$/m, /^raw_log: /m]) {
        assert.match(seen[2], fact);
      }
      assert.match(seen[3], /1 passed/);
      assert.ok(seen[4].includes(box.read("sub/saved.log").trim()), seen[4]);
      assert.match(seen[5], shell === "/bin/zsh" ? /\['zshenv', None, None\]/ : /\[None, .*, None\]/);
      assert.match(seen[6], /^pytest: .*14 passed/m);
      if (name === "claude") assert.match(seen[5], /\/sub$/);
      assert.equal((await box.cartoon(["doctor"], { env: { SHELL: shell } })).status, 0);
    });
  }
}
