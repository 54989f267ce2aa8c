import type { Reader } from "../types.ts";
import { type CompilerFormat, CompilerReader } from "./compiler-reader.ts";

const KOTLINC: CompilerFormat = {
  tool: "kotlinc",
  bare: /^(?<file>[^\s[].*?\.kts?):(?<line>\d+):(?<column>\d+): (?<severity>error|warning): (?<message>.+)$/,
  wrapped: [
    /^\[?(?<severity>[ew](?=:)|ERROR|WARNING)[:\]] (?:file:\/\/)?(?<file>\S.*?\.kts?):(?: \(|\[)?(?<line>\d+)(?::|, ?)(?<column>\d+)[)\]]?:? (?<message>.+)$/,
  ],
  continuation: /^(?:$|(?:[a-z]+ ){0,4}(?:fun|constructor|val|var)\b.*[(:])/,
};

export function createReader(): Reader {
  return new CompilerReader(KOTLINC);
}
