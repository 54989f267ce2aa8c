import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const php: AdapterEntry[] = [
  { name: "phpunit", commands: ["phpunit"], cues: [" by Sebastian Bergmann", "00%)\n", "\n ✔ ", "\n ✘ ", ", Memory: ", "\nThere was ", "\nThere were ", " triggered ", "\nFAILURES!\n", "\nERRORS!\n", "\nWARNINGS!\n", "\nOK, but "], load: () => import("./phpunit.ts") },
];
