import { join } from "node:path";
import { writeState } from "../../store/state-folders.ts";
import { writeAtomically } from "../../store/write-file.ts";
import { digest } from "../../store/digest.ts";
import { privateFolder, removeOlder } from "../private-folder.ts";

const KEPT_MS = 7 * 24 * 3600_000;
const EXTENSIONS = new Map([["jpeg", "jpg"], ["mpeg", "mp3"], ["plain", "txt"], ["octet-stream", "bin"], [
  "gzip",
  "gz",
]]);

/** Writes base64 data to a file in the state folder, and returns its path. The server has no say in the name. */
export function saveBlob(base64: string, mimeType = ""): string {
  const subtype = /^\w+\/(?:x-)?([a-z\d-]{1,12})(?:[+;]|$)/.exec(mimeType)?.[1] ?? "bin";
  return writeState((state) => {
    const folder = privateFolder(state.path, "mcp", "files");
    removeOlder(folder, KEPT_MS);
    const path = join(folder, `${digest(base64).slice(0, 12)}.${EXTENSIONS.get(subtype) ?? subtype}`);
    writeAtomically(path, Buffer.from(base64, "base64"));
    return path;
  });
}
