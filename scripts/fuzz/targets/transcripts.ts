import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drawSurvey } from "../../../src/discover/draw-survey.ts";
import { survey } from "../../../src/discover/survey.ts";
import { ROOT } from "../../compile.ts";
import { reshape } from "../reshape.ts";
import { readSample, type Target } from "../target.ts";

const RECORDED = "test/discover/transcripts";

/** Long results only make a round slow. */
const LONGEST_LINE = 12_000;

/** An undamaged session, which is read after the damaged one. */
const WHOLE = [
  {
    type: "assistant",
    message: { content: [{ type: "tool_use", id: "a", name: "Bash", input: { command: "whole" } }] },
  },
  { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }] } },
].map((record) => JSON.stringify(record)).join("\n");

function target(client: string, folderName: string): Target {
  const paths = readdirSync(join(ROOT, RECORDED, client), { recursive: true, encoding: "utf8" });
  const sessions = paths.filter((path) => path.endsWith(".jsonl")).sort().map((path) =>
    readSample(`${RECORDED}/${client}/${path}`).split("\n").filter((line) => line.length < LONGEST_LINE).join("\n")
  );
  return {
    name: `${client}-transcript`,
    samples: sessions,
    damage(text, _, dice) {
      const lines = text.split("\n");
      return lines.map((line) => dice.below(6) === 0 ? reshape(line, lines, dice) : line).join("\n");
    },
    async check(text, _, folder) {
      for (const name of ["projects", "sessions"]) mkdirSync(join(folder, name));
      writeFileSync(join(folder, folderName, "damaged.jsonl"), text);
      writeFileSync(join(folder, "projects/whole.jsonl"), WHOLE);
      const found = await survey({ since: 0 });
      assert.equal(found.by_program.find(({ program }) => program === "whole")?.calls, 1);
      assert.equal(found.skipped.unreadable_files, 0);
      assert.doesNotMatch(drawSurvey(found), /\bNaN|Infinity|\[object|\x1b/);
    },
  };
}

export const TRANSCRIPTS: Target[] = [target("claude", "projects"), target("codex", "sessions")];
