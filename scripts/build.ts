// Builds dist/cartoon for this machine, unless it is up to date: npm run build [-- --quick]
import "./vocabulary.ts";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, ROOT } from "./compile.ts";

const { quick } = parseArgs({ options: { quick: { type: "boolean", default: false } } }).values;
const binary = join(ROOT, "dist", process.platform === "win32" ? "cartoon.exe" : "cartoon");
const stampFile = join(ROOT, "dist/.built-from");

const inputs = createHash("sha256").update(`${quick}`);
const sources = ["src", "adapters"].flatMap((folder) => {
  return readdirSync(join(ROOT, folder), { recursive: true }).map((path) => `${folder}/${path}`);
});
for (const path of [...sources.sort(), "package.json", "package-lock.json", "scripts/compile.ts"]) {
  if (statSync(join(ROOT, path)).isFile()) inputs.update(path).update(readFileSync(join(ROOT, path)));
}
const digest = inputs.digest("hex");
const stamp = () => `${digest} ${statSync(binary, { throwIfNoEntry: false })?.mtimeMs}`;

if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp()) {
  compile(join(ROOT, "src/main.ts"), binary, { bytecode: quick });
  writeFileSync(stampFile, stamp());
}
