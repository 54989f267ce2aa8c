// What holds for every recorded run. CASES=pytest,ruff/clean picks some.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decode } from "@toon-format/toon";
import { loadCases, PROJECT_ROOT } from "../../scripts/fixtures/cases.ts";
import { missingFacts, recordedOutput, reduceCase } from "../../scripts/fixtures/reduce-case.ts";
import { DEFAULT_SETTINGS } from "../../src/config/default-settings.ts";
import { cuttableReports } from "../../src/report/cuttable-reports.ts";
import { explainsFailure } from "../../src/report/headline.ts";
import { defaultCaps } from "../../src/report/table.ts";

const FOREIGN = "zebra: the mirror at 10.1.2.3 is stale";
const SOURCE_FILES = ["\n\n    total = 0\n    return total\n\n\n", "  1 | x\n  }\n}\n\n  at last\n"];
const SAMPLES = 12;

/** Up to SAMPLES evenly spread items. CASES and CI try them all. */
function sample(items) {
  const step = process.env.CASES || process.env.CI ? 1 : Math.ceil(items.length / SAMPLES);
  return items.filter((_, index) => index % Math.max(step, Math.ceil(items.length / 300)) === 0);
}

for (const fixture of loadCases(process.env.CASES?.split(","))) {
  const raw = recordedOutput(fixture);
  const lines = raw.split(/(?<=\n)/);
  const test = (name, body) => Deno.test(`${fixture.name}: ${name}`, body);

  test("gives the expected report, with every fact", async () => {
    const { text } = await reduceCase(fixture);
    assert.equal(text, readFileSync(`${fixture.folder}/expected.txt`, "utf8"));
    assert.ok(fixture.facts.length > 0);
    assert.deepEqual(missingFacts(fixture.facts, text), []);
    assert.deepEqual((fixture.absent ?? []).filter((noise) => text.includes(noise)), []);
    assert.doesNotMatch(raw, /\/root\/|\/tmp\/(?:wt|case-)|\/work\/main/);
  });

  test("keeps the facts behind a launcher, and reads CRLF and CI timestamps alike", async () => {
    assert.deepEqual(missingFacts(fixture.facts, (await reduceCase(fixture, { command: "./check.sh" })).text), []);
    const { reports } = await reduceCase(fixture);
    assert.deepEqual((await reduceCase(fixture, { text: raw.replaceAll("\n", "\r\n") })).reports, reports);
    if (raw.includes("\r")) return;
    const stamped = lines.map((line) => `2027-01-02T10:00:00.0000000Z ${line}`).join("");
    assert.deepEqual((await reduceCase(fixture, { text: stamped })).reports, reports);
  });

  test("decodes strictly, and holds the same data as TOON and as JSON", async () => {
    const { reports } = await reduceCase(fixture);
    const pieces = cuttableReports(reports, defaultCaps(DEFAULT_SETTINGS.traceLines)).render();
    const text = pieces.map(({ text }) => text).join("");
    const decoded = decode(text, { strict: true });
    for (const { tool } of reports) assert.equal(typeof decoded[tool], "string");
    const json = JSON.parse((await reduceCase(fixture, { format: "json" })).text);
    assert.deepEqual(decode((await reduceCase(fixture, { format: "toon" })).text, { strict: true }), json);
    assert.equal(json.exit, fixture.exit);
    assert.ok(
      !JSON.stringify(json.reports.map(({ failures }) => failures.map(({ file }) => file))).includes(
        `"${PROJECT_ROOT}/`,
      ),
    );
  });

  test("keeps a foreign line wherever it stands, or counts it at a cut", async () => {
    const cuts = (text) => text.match(/… \d+ |…\[\d+ chars|\b\d+ (?:more|other|log|printed) lines?/g)?.join() ?? "";
    const usualCuts = cuts((await reduceCase(fixture, { pointer: undefined })).text);
    for (const point of sample([...lines.keys()])) {
      const foreign = lines.toSpliced(point, 0, `${FOREIGN}\n`).join("");
      const { text } = await reduceCase(fixture, { text: foreign, pointer: undefined });
      assert.ok(text.includes(FOREIGN) || cuts(text) !== usualCuts, `lost before line ${point + 1}`);
    }
  });

  test("leaves a file that the same line shows byte for byte", async () => {
    for (const file of SOURCE_FILES) {
      for (
        const [command, text] of [[`${fixture.command}; cat a.py`, raw + file], [
          `cat a.py; ${fixture.command}`,
          file + raw,
        ]]
      ) {
        const shown = (await reduceCase(fixture, { command, text })).text;
        assert.ok(shown.includes(file), `${command}:\n${shown}`);
      }
    }
  });

  test("never reads as a success when cut short", async () => {
    for (const end of sample([...lines.keys()])) {
      const { text, changed, reports } = await reduceCase(fixture, {
        text: lines.slice(0, end + 1).join(""),
        exitCode: 1,
      });
      assert.ok(
        !changed || reports.some(explainsFailure) || /^exit: 1$/m.test(text),
        `cut after line ${end + 1}:\n${text}`,
      );
    }
  });
}
