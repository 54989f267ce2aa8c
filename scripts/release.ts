// Builds a release into dist/release: npm run release -- [--out DIR] [--base-url URL] [--quick] [<platform>…]
import "./vocabulary.ts";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { binaryName, PLATFORMS, thisPlatform } from "../npm/platforms.ts";
import { shellQuote } from "../src/text/shell-quote.ts";
import { compile, ROOT } from "./compile.ts";
import { writeArchives } from "./release/archives.ts";
import { crossRuntime } from "./release/cross-runtime.ts";
import { licenceText } from "./release/licence-text.ts";
import { packMain, packPlatform } from "./release/npm-packages.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: join(ROOT, "dist/release") },
    "base-url": { type: "string", default: "" },
    quick: { type: "boolean", default: false },
  },
});
const platforms = positionals.length > 0 ? positionals : Object.keys(PLATFORMS);
const unknown = platforms.find((name) => !Object.hasOwn(PLATFORMS, name));
if (unknown) {
  throw new Error(
    `${unknown} is not one of ${Object.keys(PLATFORMS).join(", ")}`,
  );
}

const out = resolve(values.out);
const packages = join(out, "npm");
const work = mkdtempSync(join(tmpdir(), "cartoon-release-"));
process.on("exit", () => rmSync(work, { recursive: true }));
mkdirSync(packages, { recursive: true });

const licence = licenceText();
const stage = (name: string) => {
  mkdirSync(join(work, name));
  writeFileSync(join(work, name, "LICENSE"), licence);
  return join(work, name);
};

const files = ["install.sh"];
for (const platform of platforms) {
  const folder = stage(platform);
  const cross = platform === thisPlatform() ? undefined : crossRuntime(platform, work);
  compile(join(ROOT, "src/main.ts"), join(folder, binaryName(platform)), {
    cross,
    bytecode: values.quick,
  });
  const [archives] = await Promise.all([
    writeArchives(platform, folder, out, values.quick),
    packPlatform(platform, folder, packages),
  ]);
  files.push(...archives);
  console.log(archives.join("\n"));
}
await packMain(stage("main"), packages);

const installer = readFileSync(join(ROOT, "scripts/install.sh"), "utf8")
  .replace(/^released_version=$/m, (line) => line + manifest.version)
  .replace(
    /^released_base_url=$/m,
    (line) => line + shellQuote(values["base-url"]),
  );
writeFileSync(join(out, "install.sh"), installer, { mode: 0o755 });

const sha256 = (name: string) => createHash("sha256").update(readFileSync(join(out, name))).digest("hex");
writeFileSync(
  join(out, "SHA256SUMS"),
  files.map((name) => `${sha256(name)}  ${name}\n`).join(""),
);
