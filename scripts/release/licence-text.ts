import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../compile.ts";

const RUNTIME = "The binaries hold the Bun runtime, which is under the MIT licence and links JavaScriptCore under " +
  "the LGPL 2.\nThe o200k vocabulary is OpenAI's, under the MIT licence, by way of js-tiktoken.\n";

/** cartoon's licence, followed by those of the packages that are bundled into it. */
export function licenceText(): string {
  // A bundle that is not minified names each of its files in a comment.
  const options = { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const bundle = execFileSync(process.execPath, [
    "build",
    "--target=bun",
    "src/main.ts",
  ], options);
  const folders = new Set(
    bundle.match(/(?<=^\/\/ )(?:node_modules\/(?:@[^/]+\/)?[^/]+\/)+/gm),
  );
  const bundled = [...folders].sort().map((folder) => {
    const read = (file: string) => readFileSync(join(ROOT, folder, file), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const file = readdirSync(join(ROOT, folder)).find((file) => /^licen[cs]e/i.test(file));
    return `${name} ${version}\n\n${file ? read(file) : `${license}\n`}`;
  });
  return [readFileSync(join(ROOT, "LICENSE"), "utf8"), RUNTIME, ...bundled]
    .join(`\n${"-".repeat(80)}\n\n`);
}
