import { groupBy } from "../collections.ts";
import type { Place } from "./types.ts";

export function formatPlace({ file = "", line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A path up to and including its last slash. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** The deepest folder that holds all these paths. */
export function sharedFolder(paths: readonly string[]): string {
  let folder = folderOf(paths[0]);
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  }
  return folder;
}

/** A folder is said once where this many files share it, or in a count by file, where that saves this many characters. */
const MANY_FILES = 8;
const WORTH_A_FOLDER = 30;

/** Places with each file named once: `a.ts:3,9 b.ts:1`. */
export function formatPlaces(places: readonly Place[]): string {
  const files = [...groupBy(places, ({ file = "" }) => file)].map(([file, inFile]) => {
    const lines = [...new Set(inFile.flatMap(({ line }) => line ?? []))];
    return lines.length > 0 ? `${file}:${lines.join(",")}` : file;
  });
  const folders = groupBy(files, folderOf);
  return [...folders].map(([folder, inFolder]) => {
    const shared = folder !== "" && inFolder.length >= MANY_FILES;
    return shared ? `${folder}{${inFolder.map((place) => place.slice(folder.length)).join(" ")}}` : inFolder.join(" ");
  }).join(" ");
}

/** How many there are in each file, `a.py 30, b.py 30`, or else in how many files, where that is more than `max`. */
export function countByFile(files: readonly string[], max: number): string {
  const groups = [...groupBy(files, (file) => file)];
  if (groups.length > max) return `${groups.length} files`;
  const counted = groups.map(([file, { length }]) => `${file} ${length}`.trim());
  const folder = folderOf(files[0]);
  const shared = folder.length * (groups.length - 1) > WORTH_A_FOLDER && files.every((file) => file.startsWith(folder));
  return shared ? `${folder}{${counted.map((entry) => entry.slice(folder.length)).join(", ")}}` : counted.join(", ");
}

/** Texts that start with a place, without the file where the text before has the same: `a.ts:3 x`, `:9 y`. */
export function withFilesOnce(texts: readonly string[]): string[] {
  const files = texts.map((text) => /^[^\s:]{1,300}(?=:\d)/.exec(text)?.[0] ?? "");
  // After a list of several places, the last file is not the first.
  const isOnePlace = (text: string) => !/\s\S+:\d/.test(text.slice(0, 1000));
  return texts.map((text, at) =>
    files[at] === files[at - 1] && isOnePlace(texts[at - 1]) ? text.slice(files[at].length) : text
  );
}
