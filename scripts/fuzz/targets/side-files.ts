import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { resultBundle } from "../../../adapters/apple/side-files.ts";
import { readJunit } from "../../../adapters/junit/read-junit.ts";
import { parseXml } from "../../../adapters/junit/xml.ts";
import { mergeSideReport, sumReports } from "../../../src/report/merge-side-report.ts";
import { normalize } from "../../../src/report/normalize.ts";
import type { Report } from "../../../src/report/types.ts";
import { ROOT } from "../../compile.ts";
import { reshape } from "../reshape.ts";
import { asJson, assertReadable, readSample, refusing, type Target } from "../target.ts";

const JUNIT = readdirSync(`${ROOT}/fixtures/junit`).map((name) => readSample(`fixtures/junit/${name}`));
const escape = (text: string) => text.replace(/[<>&"\r]/g, (character) => `&#${character.charCodeAt(0)};`);

const XCRESULT = {
  failedTests: 1,
  passedTests: 4,
  skippedTests: 0,
  expectedFailures: 0,
  testFailures: [{
    testName: "total()",
    testIdentifierString: "Cart/total()",
    failureText: "failed: 5 != 6\nfor 2 items",
  }],
};

/** A side file is refused, or gives a report that can be merged with the printed one and shown. */
async function checkReport(read: () => Report | Promise<Report>): Promise<Report | undefined> {
  const side = await refusing(read);
  if (!side) return;
  const printed = { tool: "tests", unfinished: true, failures: [{ id: "adds up", message: "" }] };
  assertReadable([normalize(mergeSideReport(printed, sumReports([side])), "/project")]);
  return side;
}

/** The files of results that tools write beside their output. */
export const SIDE_FILES: Target[] = [
  {
    name: "junit",
    samples: JUNIT,
    async check(text) {
      const { counts, failures } = await checkReport(() => readJunit(text, "junit")) ?? {};
      if (counts) assert.equal(counts.failed + counts.errors > 0, failures!.length > 0);
    },
  },
  {
    name: "junit-traces",
    samples: JUNIT.flatMap((text) => parseXml(text).children).flatMap(({ children }) => children)
      .flatMap(({ children }) => children).filter(({ name }) => /^(?:failure|error)$/.test(name)).map(({ text }) =>
        text
      ),
    async check(text) {
      const fault = `<failure message="${escape(text.slice(0, 40))}">${escape(text)}</failure>`;
      const xml = `<testsuite><testcase name="a">${fault}<system-out>${
        escape(text)
      }</system-out></testcase><testcase name="b"/></testsuite>`;
      assert.deepEqual(parseXml(xml).children[0].children.map(({ text }) => text), [text, text]);
      const report = await checkReport(() => readJunit(xml, "junit"));
      assert.deepEqual([report?.counts?.failed, report?.counts?.passed, report?.failures?.[0].id], [1, 1, "a"]);
    },
  },
  {
    name: "xcresult",
    samples: asJson(XCRESULT),
    damage: reshape,
    check: (text) => checkReport(() => resultBundle.read(text)),
  },
];
