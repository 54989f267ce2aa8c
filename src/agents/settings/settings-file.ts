import { isUtf8 } from "node:buffer";
import { dirname, resolve } from "node:path";
import { removeDrafts, writeAtomically } from "../../store/write-file.ts";
import fs from "node:fs";

const MARK = "\ufeff";

/** As many links as Linux follows. */
const MAX_LINKS = 40;

/** A file that belongs to the user or to another program, to be changed with as little trace as possible. */
export class SettingsFile {
  /** Without its byte-order mark, and undefined where there is no file. */
  readonly text: string | undefined;
  /** Where the path leads. */
  readonly target: string;
  readonly #mark: string = "";

  constructor(path: string) {
    this.target = followLinks(path);
    const stats = fs.statSync(this.target, { throwIfNoEntry: false });
    if (!stats) return;
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const bytes = fs.readFileSync(this.target);
    if (bytes.includes(0)) throw new Error("it is UTF-16 or binary; save it as UTF-8");
    if (!isUtf8(bytes)) throw new Error("it is not UTF-8, perhaps Latin-1; save it as UTF-8");
    const text = bytes.toString();
    this.#mark = text.startsWith(MARK) ? MARK : "";
    this.text = text.slice(this.#mark.length);
  }

  /** Returns the outermost folder that had to be made. */
  makeFolder(): string | undefined {
    return fs.mkdirSync(dirname(this.target), { recursive: true });
  }

  write(text: string): void {
    const stats = fs.statSync(this.target, { throwIfNoEntry: false });
    if (stats) fs.accessSync(this.target, fs.constants.W_OK);
    this.makeFolder();
    removeDrafts(this.target);
    writeAtomically(this.target, this.#mark + text, stats?.mode ?? 0o644);
    if (stats) {
      if (process.getuid?.() === 0) fs.chownSync(this.target, stats.uid, stats.gid);
      fs.chmodSync(this.target, stats.mode);
    }
  }

  delete(): void {
    removeDrafts(this.target);
    fs.rmSync(this.target);
  }
}

/** Also a link whose file is yet to be made stays a link. */
function followLinks(path: string, depth = 0): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  if (depth > MAX_LINKS) throw new Error("its links go round in a circle");
  return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)), depth + 1);
}
