import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../config/paths.ts";
import { digest } from "../../store/digest.ts";
import { writePrivate } from "../../store/private-files.ts";

/**
 * What an uninstall cannot tell from the file, such as whether an empty section stood there before. It holds only the
 * stretch that differs, since settings may hold secrets.
 */
interface Receipt {
  /** The outermost folder that the install made. */
  folder?: string;
  /** Turns the text with the digest `of` into the original. */
  patch?: { of: string; keepStart: number; keepEnd: number; text: string };
}

const receiptPath = (file: string) => join(stateFolder(), "installs", `${digest(file)}.json`);

/** Notes how a file's `original` differs from the text that taking cartoon's part out again would leave. */
export function saveReceipt(file: string, original: string | undefined, removed: string, folder?: string): void {
  const isExact = original === undefined || (original === removed && original !== "");
  const receipt: Receipt = { folder, patch: isExact ? undefined : difference(removed, original) };
  try {
    if (isExact && !folder) return dropReceipt(file);
    writePrivate(receiptPath(file), JSON.stringify(receipt));
  } catch { /* Without it, an uninstall differs from the original only in empty sections and blank space. */ }
}

function difference(from: string, to: string): Receipt["patch"] {
  const shorter = Math.min(from.length, to.length);
  let [keepStart, keepEnd] = [0, 0];
  while (keepStart < shorter && from[keepStart] === to[keepStart]) keepStart++;
  while (keepStart + keepEnd < shorter && from.at(-1 - keepEnd) === to.at(-1 - keepEnd)) keepEnd++;
  return { of: digest(from), keepStart, keepEnd, text: to.slice(keepStart, to.length - keepEnd) };
}

/** `original` is undefined where the receipt has nothing to add to `removed`. */
export function readReceipt(file: string, removed: string): { original?: string; folder?: string } {
  try {
    const { folder, patch }: Receipt = JSON.parse(readFileSync(receiptPath(file), "utf8"));
    if (patch?.of !== digest(removed)) return { folder };
    return { original: removed.slice(0, patch.keepStart) + patch.text + removed.slice(removed.length - patch.keepEnd) };
  } catch {
    return {};
  }
}

export function dropReceipt(file: string): void {
  try {
    rmSync(receiptPath(file));
  } catch { /* Most installs need none. */ }
}
