// The warnings that Python, Ruby and PHP print for any program. One that repeats is said once, with its count.
import { isInstalled } from "../src/formats/traces/python.ts";
import { inPackage, shortenPath } from "../src/report/normalize.ts";
import { formatPlace, formatPlaces } from "../src/report/places.ts";
import { maskNumbers } from "../src/report/values.ts";
import { StatusLine } from "./kit/mod.ts";
import type { Host, Line, Place, Reader, ReaderState } from "./types.ts";

const PYTHON =
  /^(?:WARNING:py\.warnings:)?(?<file>(?:[A-Za-z]:)?[^\s:]+|<[^>]+>):(?<line>\d+): (?<message>\w*Warning: .*)$/;
const RUBY = /^(?<file>[^\s:]+\.(?:rb|rake|gemspec)):(?<line>\d+): (?<message>warning: .+)$/;
const PHP = /^(?:PHP )?(?<message>(?:Deprecated|Warning|Notice): .{1,1000}) in (?<file>\S+\.php) on line (?<line>\d+)$/;
/** Python ends a warning with the line of source that raised it. */
const SOURCE = /^ {2}\S/;
const WARN_CALL = /^ {2}(?:warnings\.)?warn\(/;
const TRACEMALLOC = "ResourceWarning: Enable tracemalloc to get the object allocation traceback";
const MAX_MESSAGE_LINES = 8;
const LISTED_PLACES = 8;
const REMEMBERED_WARNINGS = 1000;

/** A warning as it was printed once. */
interface Printed {
  place: Place & { file: string };
  message: string;
  lines: Line[];
}

/** All that were printed with one text. */
interface Group {
  count: number;
  /** The first one's text, and whether a later one had other numbers in it. */
  text: string;
  varies: boolean;
  first: Place;
  /** The other places in the project's own code. */
  places: Map<string, Place>;
  shown: StatusLine;
  /** The later lines of the first, while that stands as it was printed. */
  rest: Line[];
}

export function createReader(host: Host): Reader {
  return new WarningReader(host);
}

class WarningReader implements Reader {
  readonly #host: Host;
  readonly #groups = new Map<string, Group>();
  readonly #quoted = new Set<string>();
  /** A Python warning whose line of source is still to come. */
  #open: Printed | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    return this.#open ? "running" : "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (text === TRACEMALLOC) return true;
    const python = PYTHON.exec(text);
    const groups = (python ?? RUBY.exec(text) ?? PHP.exec(text))?.groups;
    if (groups) {
      this.finish();
      const place = { file: groups.file, line: Number(groups.line) };
      this.#open = { place, message: groups.message.replace(":  ", ": "), lines: [line] };
      if (!python || /^(?:<|sys$)/.test(place.file)) this.finish();
    } else if (this.#open && line.stream === this.#open.lines[0].stream) {
      const { lines } = this.#open;
      lines.push(line);
      if (SOURCE.test(text) && !text.startsWith('  File "')) this.#close(lines);
      else if (lines.length > MAX_MESSAGE_LINES || text.startsWith(" ")) this.finish();
    }
    return false;
  }

  /** Without a line of source, nothing shows that the lines after the first are the warning's. */
  finish(): void {
    if (this.#open) this.#close(this.#open.lines.slice(0, 1));
  }

  #close([head, ...rest]: Line[]): void {
    const { place: { file, line }, message } = this.#open!;
    this.#open = undefined;
    const more = rest.slice(0, -1).map(({ text }) => text).filter((text) => text.trim() !== "");
    const text = [message, ...more].join("\n");
    const isLibrary = inPackage(file) !== file || (isInstalled(file) && !file.startsWith("<"));
    // A library may put a date or an id into each of its warnings.
    const key = isLibrary ? maskNumbers(text) : text;
    const place = { file: shortenPath(inPackage(file), this.#host.root), line };
    const where = formatPlace(place);
    const group = this.#groups.get(key) ??
      { count: 0, text, varies: false, first: place, places: new Map(), shown: new StatusLine(this.#host), rest };
    if (this.#groups.size < REMEMBERED_WARNINGS) this.#groups.set(key, group);
    group.count++;
    group.varies ||= text !== group.text;
    // The source tells something once for each place, unless it is only the call that warns.
    const isTelling = !this.#quoted.has(where) && !WARN_CALL.test(rest.at(-1)?.text ?? "");
    if (this.#quoted.size < REMEMBERED_WARNINGS) this.#quoted.add(where);
    if (group.count === 1 && !isLibrary && isTelling) return group.shown.show(head);

    const isNew = !isLibrary && where !== formatPlace(group.first);
    if (isNew && group.places.size <= LISTED_PLACES) group.places.set(where, place);
    for (const later of [...group.rest.splice(0), ...rest]) this.#host.claim(later);
    // It moves to its latest place, since the earlier one may have been printed by now.
    group.shown.show(head, [`${formatPlace(group.first)}: ${message}${tally(group)}`, ...more].join("\n"));
  }
}

function tally({ count, varies, places }: Group): string {
  if (count === 1) return "";
  const listed = formatPlaces([...places.values()].slice(0, LISTED_PLACES));
  const elsewhere = listed && `, also at ${listed}${places.size > LISTED_PLACES ? " …" : ""}`;
  return ` (×${count}${varies ? ", with other numbers" : ""}${elsewhere})`;
}
