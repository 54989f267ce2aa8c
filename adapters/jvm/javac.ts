import type { Diagnostic, Reader } from "../types.ts";
import { type CompilerFormat, CompilerReader } from "./compiler-reader.ts";

const JAVAC: CompilerFormat = {
  tool: "javac",
  bare:
    /^ {0,4}(?<file>[^\s[].*?\.java):(?<line>\d+): (?<severity>error|warning): (?:\[(?<code>[\w-]+)\] )?(?<message>.+)$/,
  wrapped: [
    /^\[(?<severity>ERROR|WARNING)\] (?<file>\S.*?\.java):\[(?<line>\d+)(?:,(?<column>\d+))?\] (?:error: )?(?<message>.+)$/,
    /^ {0,4}(?<severity>Note): (?<message>.+ (?:or overrides? a deprecated API|unchecked or unsafe operations).*)$/,
  ],
  unplaced: /^ {0,4}(?<severity>error|warning): (?<message>.+)$/,
  noise: /^ {0,4}(?:\d+ (?:error|warning)s?$|Note: (?:Recompile with -X|Some messages have been simplified))/,
  isRedundant: namesOwnClass,
};

export function createReader(): Reader {
  return new CompilerReader(JAVAC);
}

function namesOwnClass(detail: string, { file = "" }: Diagnostic): boolean {
  const name = /^ +location: class (?:[\w.]+\.)?(\w+)$/.exec(detail)?.[1];
  return file.split(/[\\/]/).at(-1) === `${name}.java`;
}
