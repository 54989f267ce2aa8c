// A bundler's verdict and its warnings stay as they are. Its progress goes, and its list of files is counted.
import { isLibraryFrame } from "../../src/formats/traces/node.ts";
import { plural } from "../../src/text/plural.ts";
import type { Adapter, Host, Line } from "../types.ts";

/** A list of up to so many files is shown whole. */
const FEW_FILES = 3;
/** The size from which bundlers warn of a file. */
const LARGE_BYTES = 500_000;
const SIZE = String.raw`(?<size>[\d.,]+) ?(?<unit>bytes|[kKmM]?i?[bB])`;
/** Lines of source around the one that an error points at, and the carets under it. */
const AROUND_ERROR = /^ {2,8}\d+ \|(?: |$)|^ {3,10}\| +\^+$|^ +[│┬─]+[ │┬─]*$|^ +╰─+ *$|^ *─+╯$/;

interface Bundler {
  /** A line of its list of files, with the groups `file`, `size` and `unit` where it has them. */
  file: RegExp;
  /** What its list holds. */
  noun?: string;
  /** Lines that say nothing, and are surely its own. */
  noise?: RegExp;
  /** Lines that say nothing, directly after one of its own. */
  follows?: RegExp;
  /** The line that starts a build, and with it a new list. */
  start?: RegExp;
  /** The line that ends the list, and stays. */
  end?: RegExp;
  /** The line above its error, which runs to the end of a stack. */
  failure?: RegExp;
}

export const vite = bundler({
  file: /^(?<file>\S[^\s/]*\/\S+) +(?<size>[\d.,]+) (?<unit>kB)(?: +│ (?:gzip|map): +[\d.,]+ kB){0,2} *$/,
  noise:
    /^(?:vite v\d\S+ building .*\.\.\.|transforming\.\.\.|✓ \d+ modules transformed\.|rendering chunks\.\.\.|computing gzip size\.\.\.)$/,
  end: /^✓ built in /,
  failure: /^error during build:$/,
});

export const tsup = bundler({
  file: new RegExp(String.raw`^(?:\[\S+\] )?(?:ESM|CJS|IIFE|DTS) (?<file>\S+) +${SIZE}$`),
  noise:
    /^(?:\[\S+\] )?(?:CLI (?:Building entry: |Using ts(?:config|up config): |tsup v\d|Target: |Cleaning output folder$)|(?:ESM|CJS|IIFE|DTS) Build start$)/,
  failure: /^(?:\[\S+\] )?(?:ESM|CJS|IIFE) Build failed$|^Error: error occurred in dts build$/,
});

export const webpack = bundler({
  file: new RegExp(String.raw`^ *(?:asset|sourceMap) (?<file>\S+) ${SIZE}(?: \[[\w :./-]+\])+(?: [(\d].*)?$`),
  noise: new RegExp(
    String.raw`^<[sw]> \[webpack\.Progress\] \d+% |^Entrypoint \S+ [\d.]+ (?:bytes|[KM]iB) (?:\(.{1,20}\) )?= |` +
      String.raw`^ *(?:(?:(?:runtime|orphan|cacheable|javascript|asset|built|dependent|optional|json) modules|` +
      String
        .raw`(?:modules|assets) by \w+(?: \S+)?) [\d.]+ (?:bytes|[KM]iB)\b|\S.{0,300} [\d.]+ (?:bytes|[KM]iB) .{0,60}\[(?:built|code generated)\])`,
  ),
  follows: /^ *\+ \d+ (?:modules?|assets?)$/,
  end: /^(?:\S+ \()?webpack \d\S+ compiled /,
});

export const esbuild = bundler({
  file: /^ {2}(?<file>\S[^\s/]*\/\S+\.(?:[cm]?js|css)(?:\.map)?) +(?<size>[\d.]+)(?<unit>[km]?b)(?: | ⚠️)?$/,
  end: /^⚡ Done in /,
});

export const next = bundler({
  file: new RegExp(String.raw`^[┌├└] {1,3}[○●ƒλ◐ℇ├└]? ?(?<file>\/\S*)(?: \(\d+ ms\))?(?: +${SIZE} .*| *)$`),
  noun: "route",
  noise: new RegExp(
    "^ *(?:" + [
      "✓ Running next\\.config\\S* took ",
      "Creating an optimized production build",
      "(?:✓ )?(?:Running TypeScript|Linting and checking validity of types|Collecting (?:page data|build traces)|" +
      "Finalizing page optimization)(?: using \\d+ workers?)?(?: \\.\\.\\.| in [\\d.]+m?s)? *$",
      "(?:✓ )?Finished TypeScript in ",
      "(?:✓ )?Generating static pages (?:using \\d+ workers? )?\\(\\d+/\\d+\\)",
      "[○●ƒλ◐] {2}\\((?:Static|SSG|Dynamic|Server|Partial Prerender)\\) ",
    ].join("|") + ")",
  ),
  follows: /^ {2}[├└] (?:chunks\/|css\/|other shared chunks)/,
  start: /^Route \((?:app|pages)\)/,
  failure: /^(?:> Build error occurred|Failed to compile\.)$/,
});

function bundler({ file, noun = "file", noise, follows, start, end, failure }: Bundler): Adapter {
  return {
    createReader(host) {
      let list = new FileList(host, noun);
      let stage: "idle" | "building" | "error" | "stack" = "idle";

      function readError(text: string): boolean {
        if (isLibraryFrame(text)) stage = "stack";
        else if (stage !== "stack") return text.trim() === "" || AROUND_ERROR.test(text);
        else if (!/^ *(?:errors: \[Getter\/Setter\]|\})$/.test(text)) stage = "idle";
        return stage === "stack";
      }

      return {
        get state() {
          return stage === "idle" ? "idle" : "running";
        },
        read(line) {
          const { text } = line;
          if (start?.test(text) || end?.test(text)) list = new FileList(host, noun);
          const listed = file.exec(text)?.groups;
          if (listed || noise?.test(text)) {
            stage = "building";
            if (listed) list.add(line, listed);
            return !listed;
          }
          if (failure?.test(text)) stage = "error";
          if (stage === "error" || stage === "stack") return readError(text);
          if (stage === "building" && (text === "" || follows?.test(text))) return true;
          stage = "idle";
          return false;
        },
        finish() {},
      };
    },
  };
}

/** The files that a build wrote. Of many, the largest and those that a warning may be about stay, with a count. */
class FileList {
  readonly #host: Host;
  readonly #noun: string;
  #shown: { line: Line; text: string; bytes: number }[] = [];
  #omitted = 0;
  #isLong = false;

  constructor(host: Host, noun: string) {
    this.#host = host;
    this.#noun = noun;
  }

  add(line: Line, { file, size = "0", unit = "b" }: Record<string, string | undefined>): void {
    const bytes = Number(size.replaceAll(",", "")) * 1000 ** "bkm".indexOf(unit[0].toLowerCase());
    if (file!.endsWith(".map") && this.#shown.length > 0) this.#omit(line);
    else this.#shown.push({ line, text: line.text.replace(/ {2,}/g, " ").trim(), bytes });
    this.#isLong ||= this.#shown.length > FEW_FILES;
    if (this.#isLong) this.#keepLargest();
    for (const [index, { line, text }] of this.#shown.entries()) {
      const hasCount = index === this.#shown.length - 1 && this.#omitted > 0;
      const count = hasCount ? `\n… ${plural(this.#omitted, `more ${this.#noun}`)}` : "";
      this.#host.replace(line, text + count);
    }
  }

  #keepLargest(): void {
    const bySize = this.#shown.toSorted((a, b) => b.bytes - a.bytes);
    const kept = bySize.filter(({ bytes }, rank) => rank === 0 || (bytes >= LARGE_BYTES && rank < 2 * FEW_FILES));
    for (const entry of this.#shown) if (!kept.includes(entry)) this.#omit(entry.line);
    this.#shown = this.#shown.filter((entry) => kept.includes(entry));
  }

  #omit(line: Line): void {
    this.#host.claim(line);
    this.#omitted++;
  }
}
