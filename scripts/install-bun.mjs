// With npm's install scripts off, the bun package holds a placeholder until its own script has run.
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const bunFile = (path) => fileURLToPath(new URL(`../node_modules/bun/${path}`, import.meta.url));

if (spawnSync(bunFile("bin/bun.exe"), ["--version"]).status !== 0) {
  execFileSync(process.execPath, ["install.js"], {
    cwd: bunFile("."),
    stdio: "inherit",
  });
}
