import { readdirSync, rmdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { messageOf } from "../../text/message-of.ts";
import { type Edit, type State, stateOf } from "./edit.ts";
import { dropReceipt, readReceipt, saveReceipt } from "./receipt.ts";
import { SettingsFile } from "./settings-file.ts";

function withFile<T>({ path }: Edit, step: (file: SettingsFile, text: string) => T): T {
  try {
    const file = new SettingsFile(path);
    return step(file, file.text ?? "");
  } catch (error) {
    throw new Error(`${path} was left as it is: ${messageOf(error)}`, { cause: error });
  }
}

export function readState(edit: Edit): { state: State; text: string } {
  return withFile(edit, (_, text) => ({ state: stateOf(edit, text), text }));
}

/** Puts cartoon's part into a file, or brings it up to date. Returns whether the file changed. */
export function applyEdit(edit: Edit): boolean {
  return withFile(edit, (file, text) => {
    const state = stateOf(edit, text);
    if (state === "installed") return false;
    const edited = edit.add(edit.remove(text));
    const removed = edit.remove(edited);
    // A receipt is made before the change and dropped after it, so that a kill in between loses nothing.
    if (state === "not installed") saveReceipt(edit.path, file.text, removed, file.makeFolder());
    file.write(edited);
    return true;
  });
}

/** Takes cartoon's part out of a file, and the file away if the install made it. Returns whether the file changed. */
export function revertEdit(edit: Edit): boolean {
  return withFile(edit, (file, text) => {
    const removed = edit.remove(text);
    if (removed === text) return false;
    const { original, folder } = readReceipt(edit.path, removed);
    if (original !== undefined || removed !== "") file.write(original ?? removed);
    else {
      file.delete();
      if (folder) removeEmptyFolders(dirname(file.target), basename(folder));
    }
    dropReceipt(edit.path);
    return true;
  });
}

function removeEmptyFolders(folder: string, outermost: string): void {
  if (readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  if (basename(folder) !== outermost) removeEmptyFolders(dirname(folder), outermost);
}
