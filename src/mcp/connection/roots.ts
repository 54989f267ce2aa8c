import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Target } from "../types.ts";

/** A launcher's flags, which say where the server's code is. */
const NAMES_CODE = /^--(?:directory|project|prefix|from)$/;

/**
 * The working folder as a root. A server whose command names a folder gets none: the filesystem server would put the
 * root in place of the folders that the user has confined it to.
 */
export function rootsOf({ command, cwd }: Target): { uri: string; name: string }[] | undefined {
  const args = command.filter((_, index) => index > 0 && !NAMES_CODE.test(command[index - 1]));
  // A whole command line may be one word, as after `sh -c`.
  const words = [...args, ...args.flatMap((arg) => arg.split(/[\s"'=]+/).filter((word) => /^[~/.]/.test(word)))];
  if (words.some((word) => word !== "" && isFolder(resolve(cwd, word.replace(/^~(?=$|\/)/, homedir()))))) {
    return undefined;
  }
  return [{ uri: pathToFileURL(cwd).href, name: basename(cwd) }];
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
