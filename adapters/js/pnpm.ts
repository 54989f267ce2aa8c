import type { Host, Line, Reader } from "../types.ts";
import { isChain } from "./npm.ts";

const NOISE = [
  /^(?:\S+ +\| )?Progress: resolved \d+, reused \d+, downloaded \d+, added \d+(?:, done)?$/,
  /^Packages are (?:hard linked|cloned|copied) from the content-addressable store to the virtual store\.$/,
  /^ {2}(?:Content-addressable|Virtual) store is at: /,
  /^Scope: (?:all \d+|\d+ of \d+) workspace projects$/,
  /^Lockfile is up to date, resolution step is skipped$/,
  /^Done in [\d.hms ]+ using pnpm v\S+$/,
  /^[\s[]ELIFECYCLE[\s\]] (?:Test failed\. See above for more details|Command failed(?: with exit code [12])?)\.$/,
];

/** The banner that pnpm 10 prints before a script is npm's, and is read there. */
export function createReader(host: Host): Reader {
  let expectsBar = false;
  let announcement: Line | undefined;

  /** Under `pnpm -r`, a script that has not ended stays announced, and one that failed keeps the line that says so. */
  function readTask(line: Line): boolean {
    if (line.text.startsWith("$ ")) announcement ??= line;
    else if (announcement && !(line.text === "Failed" && isChain(announcement.text))) host.claim(announcement);
    return announcement !== undefined && line.text === "Done";
  }

  return {
    get state() {
      return expectsBar ? "running" : "idle";
    },
    read(line) {
      const { text } = line;
      if (host.inTask && /^(?:\$ |Done$|Failed$)/.test(text)) return readTask(line);
      // The line above names the script that failed.
      if (text === "Exit status 1") {
        const [previous] = host.before();
        return previous?.text.includes("ERR_PNPM_") ?? false;
      }
      const isBar = expectsBar && /^[+↓-]+$/.test(text);
      expectsBar = /^Packages: [+-]\d/.test(text);
      // From version 11 a script is announced as `$ command`, which only counts before the script's own output.
      if (host.args && text.startsWith("$ ")) {
        const [previous] = host.before();
        return previous === undefined && !isChain(text);
      }
      return isBar || NOISE.some((pattern) => pattern.test(text));
    },
    finish() {},
  };
}
