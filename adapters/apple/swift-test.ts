import { join } from "node:path";
import type { SideFile } from "../types.ts";

export { createReader } from "./swift.ts";

const NO_SIDE_FILE = /^(?:--xunit-output(?:=.*)?|-l|--list-tests|-h|--?help|--version|--show-code-?cov\w*-path)$/;

/** Swift Testing always writes the file, under a name of its own; XCTest only in a parallel run. */
export const sideFile: SideFile = {
  inject({ args }, folder) {
    if (args[0] === "list" || args[0] === "last" || args.some((arg) => NO_SIDE_FILE.test(arg))) return undefined;
    return ["--xunit-output", join(folder, "results.xml"), ...args];
  },
  async read(text) {
    const { readJunit } = await import("../junit/read-junit.ts");
    const { failures = [], ...report } = readJunit(text, "swift_test");
    // A test is listed with each of its issues, and XCTest's entries hold a placeholder for the message.
    const counts = { ...report.counts, failed: new Set(failures.map(({ id }) => id)).size };
    return { ...report, counts, failures: failures.filter(({ message }) => !/^fail(?:ed|ure)$/.test(message)) };
  },
};
