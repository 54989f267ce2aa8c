import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readAdapterFiles } from "../../../src/route/user/file.ts";
import { tryAdapter } from "../../../src/route/user/trial.ts";
import { readSample, type Target } from "../target.ts";

const LOG =
  "checking a.sql\n== a.sql\na.sql:4: error S12: no type\n 7 too wide\n   hint: wrap\nERROR disk is full\ndone: 2 files\n";

/** An adapter that a user or a project wrote. */
export const OWN_ADAPTERS: Target = {
  name: "own-adapter",
  samples: [
    /```toml\n([^]*?)```/.exec(readSample("docs/own-adapters.md"))![1],
    "cues = 'checking'\nheading = '^== (?P<file>\\S+)$'\ndiagnostics = ['^ (?<line>\\d+) (?<message>.+)$']\n" +
    "detail = '^ +hint: (?<detail>.+)'\nsummary = '^done: (?<counts>.+)'\nnoise = ['(?i)^CHECK']\nseverity = 'note'\n",
  ],
  async check(text, dice, folder) {
    const path = join(folder, "own.toml");
    writeFileSync(path, text);
    const warnings: string[] = [];
    const [file] = readAdapterFiles([{ path, isProject: true }], warnings);
    if (!file) return assert.match(warnings.join("\n"), /^[^\n\x1b]+: line \d+: [^\n\x1b]+$/);
    const { output } = await tryAdapter(file, Buffer.from(LOG), dice.pick([0, 1]));
    for (const word of ["disk", "full"]) assert.ok(output.includes(word), output);
  },
};
