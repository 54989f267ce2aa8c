import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const jsTest: AdapterEntry[] = [
  { name: "vitest", commands: ["vitest"], cues: ["\n RUN  v", "\n DEV  v", "⎯ Failed ", "⎯ Unhandled Errors", "⎯ Startup Error", "\n Test Files  ", "\nstderr | "], load: () => import("./vitest.ts") },
  { name: "jest", commands: ["jest"], cues: ["\nPASS ", "\nFAIL ", "\n PASS  ", "\n FAIL  ", "\nTest Suites: ", "\n  console.", "\n  ●  ", "\nSummary of all failing tests"], load: () => import("./jest.ts") },
  { name: "node --test (spec)", commands: ["node --test"], cues: ["ms)\n", "\nℹ tests ", "\n✖ failing tests:"], load: () => import("./node-spec.ts") },
  { name: "node --test (TAP)", commands: ["node --test"], cues: ["  duration_ms: "], load: () => import("./node-tap.ts") },
  { name: "mocha", commands: ["mocha"], cues: ["  ✔ ", "  ✓ ", "  √ ", " passing (", "\n Exception during run: "], load: () => import("./mocha.ts") },
  { name: "playwright", commands: ["playwright test"], cues: [" test using ", " tests using "], load: () => import("./playwright.ts") },
  { name: "bun test", commands: ["bun test"], cues: ["\nbun test v", "\n(pass) ", "\n(fail) "], load: () => import("./bun-test.ts") },
  { name: "deno test", commands: ["deno test"], cues: [" test from ", " tests from ", " ... ok (", " ... FAILED (", "\n------- output", "\n ERRORS \n", "\nok | ", "\nFAILED | ", "\nerror: Test failed\n"], load: () => import("./deno-test.ts") },
];
