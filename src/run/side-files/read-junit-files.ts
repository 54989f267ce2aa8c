import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { TestResults } from "../../../adapters/junit/read-junit.ts";
import type { Report } from "../../report/types.ts";
import { codeOf, messageOf } from "../../text/message-of.ts";
import { plural } from "../../text/plural.ts";

const MAX_BYTES = 64 << 20;
const DECLARATION = /^<\?xml[^>]* encoding\s*=\s*["']([\w.:-]+)/;
const DECLARATION_BYTES = 200;

/** File systems stamp a file with a clock that lags by up to a tick. */
const CLOCK_SLACK_MS = 10;

/** A JUnit file, or a folder of them, that the user or the project has named. */
export interface JunitSource {
  path: string;
  /** A file from before this time is stale. */
  since: number;
  /** The folder that neither the path nor any link under it may leave. */
  within?: string;
}

/** Reads the JUnit files that this run wrote. Each one passed over gets a notice. */
export function readJunitFiles({ path, since, within }: JunitSource, notices: string[]): Report[] {
  const results = new TestResults();
  let filesRead = 0;
  const attempt = (file: string, read: () => void) => {
    try {
      read();
    } catch (error) {
      notices.push(`${file} was ignored: ${codeOf(error) === "ENOENT" ? "it does not exist" : messageOf(error)}`);
    }
  };
  const visited = new Set<string>();

  /** The files at or under a path. Each is found once, however its links run. */
  function filesAt(entry: string): string[] {
    const real = realpathSync(entry);
    if (within && relative(realpathSync(within), real).split(sep)[0] === "..") {
      throw new Error("it lies outside the project that names it");
    }
    if (visited.has(real)) return [];
    visited.add(real);
    const stats = statSync(real);
    if (stats.isFile()) return [entry];
    if (!stats.isDirectory()) throw new Error("it is not a regular file");
    const files: string[][] = [];
    for (const name of readdirSync(entry)) {
      const inner = join(entry, name);
      if (/\.(?:xml|trx)$/i.test(name) || (existsSync(inner) && statSync(inner).isDirectory())) {
        attempt(inner, () => files.push(filesAt(inner)));
      }
    }
    return files.flat().sort();
  }

  attempt(path, () => {
    const files = filesAt(path);
    const fresh = files.filter((file) => statSync(file).mtimeMs >= since - CLOCK_SLACK_MS);
    if (files.length === 0) throw new Error("it holds no XML file");
    if (fresh.length < files.length) {
      const stale = files[0] !== path ? `${plural(files.length - fresh.length, "file")} in ${path}` : path;
      notices.push(`ignored as stale, older than this run: ${stale}`);
    }
    for (const file of fresh) {
      attempt(file, () => {
        if (statSync(file).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES >> 20} MB`);
        const bytes = readFileSync(file);
        const text = decodeXml(bytes);
        results.addFile(text, relative(path, file));
        filesRead++;
        if (text.includes("\ufffd") && !isUtf8(bytes)) {
          notices.push(`${file} is not UTF-8, so some of its characters are shown as \ufffd`);
        }
      });
    }
  });
  return filesRead > 0 ? [results.toReport("junit")] : [];
}

/**
 * A byte-order mark decides, then the declaration. But tools declare the platform's encoding and write UTF-8, and text in
 * another encoding is hardly ever valid as that.
 */
function decodeXml(bytes: Buffer): string {
  const declared = DECLARATION.exec(bytes.toString("latin1", 0, DECLARATION_BYTES))?.[1];
  const isUnicode = declared === undefined || /^utf/i.test(declared) || isUtf8(bytes);
  return isUnicode ? legacyHookDecode(bytes) : new TextDecoder(declared).decode(bytes);
}
