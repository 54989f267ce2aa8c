import type { AdapterEntry } from "../types.ts";

export const php: AdapterEntry[] = [
  { name: "phpunit", commands: ["phpunit"], cues: [" by Sebastian Bergmann"], load: () => import("./phpunit.ts") },
];
