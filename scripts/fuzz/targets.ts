import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { decode } from "@toon-format/toon";
import { readJunit } from "../../adapters/junit/read-junit.ts";
import { hooksEdit } from "../../src/agents/settings/hooks-edit.ts";
import { judgeScript } from "../../src/agents/wrap/judge-script.ts";
import { describeCommand } from "../../src/command/describe-command.ts";
import { membersOf, objectOf } from "../../src/mcp/json/members.ts";
import { parseDocument } from "../../src/pipeline/json/json-document.ts";
import { reduce } from "../../src/reduce.ts";
import { cuttableReports } from "../../src/report/cuttable-reports.ts";
import { defaultCaps } from "../../src/report/table.ts";
import { countTokens } from "../../src/tokens/count-tokens.ts";
import { ROOT } from "../compile.ts";
import { loadCases } from "../fixtures/cases.ts";
import { recordedOutput } from "../fixtures/reduce-case.ts";
import { serviceLog } from "../sample-output.ts";
import type { Dice } from "./mutate.ts";

/** A parser, the inputs to start from, and what has to hold for any input. */
export interface Target {
  name: string;
  samples: string[];
  check(text: string, dice: Dice): unknown;
}

const cases = loadCases();
const logs = cases.map(recordedOutput).filter(({ length }) => length < 30_000);
const read = (path: string) => readFileSync(`${ROOT}/${path}`, "utf8");
const documents = ["package.json", "hooks/hooks.json", ".claude-plugin/marketplace.json"].map(read);

/** A parser may refuse bad input with a message, but must not trip over it. */
function refusing<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof TypeError) throw error;
  }
}

export const TARGETS: Target[] = [
  {
    name: "adapters",
    samples: logs,
    async check(text) {
      const { reports } = await reduce({ text, exitCode: 1, root: "/project", pointer: "cartoon logs 1" });
      decode(cuttableReports(reports, defaultCaps(20)).render()[0].text, { strict: true });
    },
  },
  {
    name: "levels and budget",
    samples: [...logs, ...documents, serviceLog(20_000)],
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
    name: "JUnit XML",
    samples: readdirSync(`${ROOT}/fixtures/junit`).filter((name) => name.endsWith(".xml")).map((name) =>
      read(`fixtures/junit/${name}`)
    ),
    check: (text) => refusing(() => readJunit(text, "junit")),
  },
  {
    name: "JSON",
    samples: documents,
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
    name: "settings",
    samples: documents,
    check: (text) => refusing(() => hooksEdit("settings.json", { Stop: { command: "ours" } }, /ours/).add(text)),
  },
  {
    name: "shell strings",
    samples: cases.flatMap(({ command, setup }) => [command, setup ?? command]),
    async check(text) {
      await describeCommand(text);
      judgeScript(text, { commands: new Map() });
    },
  },
];
