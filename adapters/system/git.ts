import { folderOf } from "../../src/report/places.ts";
import { StatusLine } from "../kit/mod.ts";
import type { Host, Line, Reader, ReaderState } from "../types.ts";

const TASK =
  "(?:remote: )?(?:(?:Enumerating|Counting|Compressing|Receiving|Writing|Unpacking|Checking|Indexing) objects" +
  "|Resolving deltas|(?:Updating|Checking out) files|Filtering content|Checking connectivity|Updating index flags" +
  "|(?:Downloading|Uploading) LFS objects)";
const SIZE = String.raw`[\d.]{1,12} (?:bytes?|[KMG]?i?B)`;
/** One state of a progress line. Where carriage returns were removed, a line holds all of them in a row. */
const UPDATE = new RegExp(
  String.raw`${TASK}: {1,3}(?:\d+% \(\d+/\d+\)|\d+(?=, done|remote: |[A-Z]| *$))(?:, ${SIZE} \| ${SIZE}/s)?` +
    String.raw`(?:, done\.?|, completed with \d+ local objects?\.)? *` +
    String
      .raw`|(?:remote: )?Total \d+ \(delta \d+\), reused \d+ \(delta \d+\)(?:, pack-reused \d+(?: \(from \d+\))?)? *` +
    String.raw`|Delta compression using up to \d+ threads\.?|Rebasing \(\d+/\d+\)`,
  "gy",
);
const UNDER_WAY = /: +\d{1,2}% /;

/** Advice that git gives whatever happened. Hints on how to get past a conflict or an error are not among it. */
const STANDING_HINT = new RegExp(
  String
    .raw`^ {2}\(use "git [^"]+" to (?:update what will be committed|include in what will be committed|unstage` +
    "|discard changes in working directory|publish your local commits|update your local branch)\\)$",
);
const NOTHING_STAGED =
  /^((?:no changes|nothing) added to commit(?: but untracked files present)?) \(use "git add".*\)$/;
const DETACHED = "You are in 'detached HEAD' state.";
const DETACHED_ADVICE = new RegExp(
  "^(?:$|changes and commit them, |state without impacting any branches |If you want to create a new branch to retain " +
    "|do so \\(now or later\\) by using | {2}git (?:switch -c?|checkout -b)(?: <new-branch-name>)?$" +
    "|Or undo this operation with:$|Turn off this advice by setting config variable advice\\.detachedHead )",
);
const BRANCH_NAME = /^hint: Using '\w+' as the name for the initial branch\./;

const SECTION =
  /^(?:Changes to be committed|Changes not staged for commit|(?:Untracked|Ignored) files|Unmerged paths):$/;
const LISTED =
  /^(\t(?:(?:new file|modified|deleted|renamed|copied|typechange|(?:both|added by|deleted by) \w+): +)?)(\S.*)$/;
const CLEANED = /^(Removing |Would remove )(\S.*)$/;

/** A list that would lose fewer characters stays as git printed it. */
const WORTH_GROUPING = 60;
const NAMES_IN_A_LINE = 10;
/** A longer list is grouped in parts, since the host holds lines only for so long. */
const LIST_LINES = 1000;

/** A listed path, or several names in one folder. */
interface Entry {
  /** What stands before the path: `\tmodified:   `. */
  state: string;
  folder: string;
  names: string[];
}

export function createReader(host: Host): Reader {
  return new GitReader(host);
}

/** Removes git's progress and standing advice, and says a folder once in its lists of files. */
class GitReader implements Reader {
  readonly #host: Host;
  readonly #progress: StatusLine;
  /** Matches the further lines of the advice being read. */
  #advice?: RegExp;
  #list?: { form: RegExp; lines: Line[] };

  constructor(host: Host) {
    this.#host = host;
    this.#progress = new StatusLine(host);
  }

  get state(): ReaderState {
    return this.#list?.lines.length ? "record" : this.#list || this.#advice ? "running" : "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (STANDING_HINT.test(text) || this.#advice?.test(text)) return true;
    this.#advice = undefined;
    if (this.#list?.form.test(text)) {
      this.#list.lines.push(line);
      if (this.#list.lines.length === LIST_LINES) this.#groupList();
      return false;
    }
    // The hints that stay stand between a section's heading and its files.
    if (this.#list?.lines.length === 0 && text.startsWith("  (")) return false;
    this.finish();
    if (SECTION.test(text)) this.#list = { form: LISTED, lines: [] };
    else if (CLEANED.test(text) && this.#host.args && this.#host.mentions(/^clean$/)) {
      this.#list = { form: CLEANED, lines: [line] };
    } else this.#shortenAdvice(line);
    return this.#readProgress(line);
  }

  finish(): void {
    this.#groupList();
    this.#list = undefined;
  }

  #shortenAdvice(line: Line): void {
    const host = this.#host;
    const nothingStaged = NOTHING_STAGED.exec(line.text)?.[1];
    const branchName = BRANCH_NAME.exec(line.text)?.[0];
    // After `git commit`, which a script may have run, this hint is the way past the error.
    if (nothingStaged && host.args && !host.mentions(/^commit$/)) host.replace(line, nothingStaged);
    else if (branchName) {
      host.replace(line, branchName);
      this.#advice =
        /^hint:(?:\s*$| \tgit (?:config --global init|branch -m)|.*(?:name|'development'|this warning|advice\.))/i;
    } else if (line.text.startsWith(DETACHED)) {
      host.replace(line, DETACHED);
      this.#advice = DETACHED_ADVICE;
    }
  }

  #readProgress(line: Line): boolean {
    const { text } = line;
    let last = "";
    let end = 0;
    for (const [update] of text.matchAll(UPDATE)) {
      last = update;
      end += update.length;
    }
    if (!last) return false;
    this.#progress.clear();
    // A message may follow the progress on its line.
    if (end < text.length) this.#host.replace(line, text.slice(end).replace(/^[^A-Za-z].*/s, (rest) => last + rest));
    else if (UNDER_WAY.test(last)) this.#progress.show(line, last);
    else return true;
    return false;
  }

  #groupList(): void {
    if (!this.#list) return;
    const { form } = this.#list;
    const lines = this.#list.lines.splice(0);
    const grouped = underFolders(joinNames(lines.map(({ text }) => toEntry(form.exec(text)!)))).join("\n");
    if (lines.map(({ text }) => text).join("\n").length - grouped.length < WORTH_GROUPING) return;
    this.#host.replace(lines[0], grouped);
    for (const line of lines.slice(1)) this.#host.claim(line);
  }
}

function toEntry([, state, path]: RegExpExecArray): Entry {
  const [from, to] = path.split(" -> ");
  let folder = path.includes('"') ? "" : parentOf(from);
  while (to && !to.startsWith(folder)) folder = parentOf(folder);
  const name = to && folder
    ? `{${from.slice(folder.length)} -> ${to.slice(folder.length)}}`
    : path.slice(folder.length);
  return { state: state.replace(/ +$/, " "), folder, names: [name] };
}

/** `a/b/` for `a/b/c` and for `a/b/c/`. */
function parentOf(path: string): string {
  return folderOf(path.slice(0, -1));
}

/** Joins neighbours of one state and folder, whose names a shell would read back from `{a,b}`. */
function joinNames(entries: Entry[]): Entry[] {
  const isPlain = ({ names }: Entry) => !/[\s,{}]/.test(names[0]);
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    const isAlike = last?.state === entry.state && last.folder === entry.folder && entry.folder !== "";
    if (isAlike && last.names.length < NAMES_IN_A_LINE && isPlain(last) && isPlain(entry)) {
      last.names.push(...entry.names);
    } else joined.push(entry);
  }
  return joined;
}

/** Puts neighbours that share a long folder under a heading, indented. */
function underFolders(entries: Entry[]): string[] {
  const print = ({ state, folder, names }: Entry, shared = "") =>
    state.replace(/^\t?/, shared ? "$&  " : "$&") + folder.slice(shared.length) +
    (names.length > 1 ? `{${names.join(",")}}` : names[0]);
  const lines: string[] = [];
  for (let start = 0; start < entries.length;) {
    const { folder, end } = bestHeading(entries, start);
    if (folder) lines.push(`${entries[start].state.startsWith("\t") ? "\t" : ""}in ${folder}:`);
    for (; start < end; start++) lines.push(print(entries[start], folder));
  }
  return lines;
}

/** The folder above the entry at `start` whose heading saves the most, and the end of the entries in it. */
function bestHeading(entries: Entry[], start: number): { folder: string; end: number } {
  let best = { folder: "", end: start + 1, saved: WORTH_GROUPING / 2 };
  let end = start;
  for (let folder = entries[start].folder; folder; folder = parentOf(folder)) {
    while (entries[end]?.folder.startsWith(folder)) end++;
    // An indent costs about as much as a short folder.
    const saved = (end - start - 1) * (folder.length - "tests/".length);
    if (saved > best.saved) best = { folder, end, saved };
  }
  return best;
}
