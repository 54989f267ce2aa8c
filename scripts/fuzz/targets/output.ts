import assert from "node:assert/strict";
import { DEFAULT_SETTINGS } from "../../../src/config/default-settings.ts";
import { joinPieces } from "../../../src/lines/row.ts";
import { membersOf, objectOf } from "../../../src/formats/json/members.ts";
import { parseDocument } from "../../../src/formats/json/json-document.ts";
import { Pipeline } from "../../../src/pipeline/pipeline.ts";
import { present } from "../../../src/pipeline/present.ts";
import { reduce } from "../../../src/reduce.ts";
import { TraceFilter } from "../../../src/run/side-files/trace-filter.ts";
import { readReport, writeReport } from "../../../src/store/stored-report.ts";
import { countTokens } from "../../../src/tokens/count-tokens.ts";
import { loadCases } from "../../fixtures/cases.ts";
import { recordedOutput } from "../../fixtures/reduce-case.ts";
import { serviceLog } from "../../sample-output.ts";
import { ADAPTERS } from "../../../adapters/mod.ts";
import { planCommand } from "../../../src/shell/plan.ts";
import { assertReadable, readSample, type Target } from "../target.ts";

export const LOGS = loadCases().map(recordedOutput).filter(({ length }) => length < 30_000);
const DOCUMENTS = ["package.json", "hooks/hooks.json", ".claude-plugin/marketplace.json"].map(readSample);

async function shown(chunks: Buffer[]): Promise<string> {
  const settings = { ...DEFAULT_SETTINGS, holdAll: true };
  const pipeline = await Pipeline.create(settings, {
    plan: await planCommand([]),
    adapters: ADAPTERS,
    root: "/project",
  });
  for (const bytes of chunks) await pipeline.push("stdout", bytes);
  const result = await present({ ...await pipeline.close({ exit: 1 }), remarks: {} }, settings);
  return result === "original" ? result : joinPieces(result);
}

/** What a command prints. */
export const OUTPUT: Target[] = [
  {
    name: "adapters",
    samples: LOGS,
    async check(text, _, folder) {
      const { reports } = await reduce({ text, exitCode: 1, root: "/project", pointer: "cartoon logs 1" });
      assertReadable(reports);
      writeReport({ id: "1", folder }, { reports });
      assert.ok(readReport({ id: "1", folder }), "the archive gives every report back");
    },
  },
  {
    name: "fragments",
    samples: LOGS,
    async check(text) {
      assertReadable((await reduce({ text, command: "npm test 2>&1 | tail -50", root: "/project" })).reports);
    },
  },
  {
    name: "budget",
    samples: [...LOGS, ...DOCUMENTS, serviceLog(20_000)],
    async check(text, dice) {
      const maxTokens = 1 + dice.below(600);
      const level = dice.pick(["safe", "aggressive", "fold"] as const);
      const format = dice.pick(["auto", "auto", "toon", "json"] as const);
      const result = await reduce({
        text,
        exitCode: dice.below(2),
        level,
        format,
        maxTokens,
        pointer: "cartoon logs 1",
      });
      assert.ok(countTokens(result.text) <= maxTokens);
    },
  },
  {
    name: "json",
    samples: DOCUMENTS,
    async check(text) {
      await reduce({ text });
      const document = parseDocument(text);
      if (!document) return;
      assert.deepEqual(JSON.parse(document.minified), JSON.parse(text));
      if (document.minified[0] === "{") {
        assert.deepEqual(JSON.parse(objectOf(membersOf(document.minified))), JSON.parse(text));
      }
    },
  },
  {
    name: "chunks",
    samples: [...LOGS, ...DOCUMENTS, ...LOGS.map((log) => log.replace(/^/gm, "2026-01-01T10:00:00.0000000Z "))],
    async check(text, dice) {
      // A NUL marks data only if it is read before a tool has shown itself, which does depend on the chunks.
      const bytes = Buffer.from(text.replaceAll("\0", ""));
      assert.equal(await shown(dice.pieces(bytes)), await shown([bytes]));
    },
  },
  {
    name: "trace-filter",
    samples: LOGS,
    async check(text, dice) {
      const at = text.lastIndexOf("\n", dice.below(text.length + 1)) + 1;
      const passed: Buffer[] = [];
      const filter = new TraceFilter(
        /^wrote \S+$/,
        "cartoon-a1",
        (_, bytes) => Promise.resolve(passed.push(bytes) > 0),
      );
      const traced = Buffer.from(`${text.slice(0, at)}wrote /tmp/cartoon-a1/junit.xml\n${text.slice(at)}`);
      for (const bytes of dice.pieces(traced)) await filter.write("stdout", bytes);
      await filter.flush();
      assert.equal(Buffer.concat(passed).toString(), text);
    },
  },
];
