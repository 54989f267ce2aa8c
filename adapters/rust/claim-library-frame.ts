import type { Host, Line } from "../types.ts";
import { isLibrary } from "./is-library.ts";

const SYMBOL = /^ {0,5}\d{1,4}: \S/;
const PLACE = /^ {8,40}at (.+):\d+:\d+$/;
const HINT = /^ {0,2}note: Some details are omitted, run with `RUST_BACKTRACE=full`/;

/** Claims the library frames of a backtrace that belongs to no test: a build script's, a thread's or a program's. */
export function claimLibraryFrame({ text }: Line, host: Host): boolean {
  if (!isLibrary(PLACE.exec(text)?.[1] ?? "")) return HINT.test(text);
  const [symbol] = host.before();
  if (!symbol || !SYMBOL.test(symbol.text)) return false;
  host.claim(symbol);
  return true;
}
