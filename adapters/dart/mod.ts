import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const dart: AdapterEntry[] = [
  { name: "dart test", commands: ["dart test", "flutter test"], cues: ["\n00:0", " [E]", ": All tests ", ": Some tests failed."], load: () => import("./test.ts") },
];
