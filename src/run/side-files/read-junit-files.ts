import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readJunit } from "../../../adapters/junit/read-junit.ts";
import type { Report } from "../../report/types.ts";
import { codeOf, messageOf } from "../../text/message-of.ts";
import { plural } from "../../text/plural.ts";
import { readText } from "../../text/read-text.ts";

const MAX_BYTES = 64 << 20;

/** File systems stamp a file with a clock that lags by up to a tick. */
const CLOCK_SLACK_MS = 10;

/** Reads a JUnit file, or those in a folder, that were written after `since`. Each one passed over gets a notice. */
export function readJunitFiles(path: string, since: number, notices: string[]): Report[] {
  const reports: Report[] = [];
  const attempt = (file: string, read: () => void) => {
    try {
      read();
    } catch (error) {
      notices.push(`${file} was ignored: ${codeOf(error) === "ENOENT" ? "it does not exist" : messageOf(error)}`);
    }
  };
  attempt(path, () => {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: "utf8" }) : undefined;
    const files = names?.filter((name) => name.endsWith(".xml")).sort().map((name) => join(path, name)) ?? [path];
    const fresh = files.filter((file) => statSync(file).mtimeMs >= since - CLOCK_SLACK_MS);
    if (files.length === 0) throw new Error("it holds no XML file");
    if (fresh.length < files.length) {
      const stale = names ? `${plural(files.length - fresh.length, "file")} in ${path}` : path;
      notices.push(`ignored as stale, older than this run: ${stale}`);
    }
    for (const file of fresh) {
      attempt(file, () => {
        if (statSync(file).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES >> 20} MB`);
        const text = readText(file);
        reports.push(readJunit(text, "junit"));
        if (text.includes("\ufffd") && !isUtf8(readFileSync(file))) {
          notices.push(`${file} is not UTF-8, so some of its characters are shown as \ufffd`);
        }
      });
    }
  });
  return reports;
}
