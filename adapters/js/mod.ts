import type { AdapterEntry } from "../types.ts";

const SCRIPTS = ["test", "lint", "build", "check", "typecheck", "type-check"];

/** Cues for the lines that start with a prefix and then a name. */
function beforeName(prefix: string): string[] {
  return [..."@abcdefghijklmnopqrstuvwxyz"].map((initial) => `\n${prefix}${initial}`);
}

function scripts(...launchers: string[]): string[] {
  return launchers.flatMap((launcher) => SCRIPTS.map((script) => `${launcher} ${script}`));
}

// deno-fmt-ignore
export const js: AdapterEntry[] = [
  { name: "vitest", commands: ["vitest"], cues: ["\n RUN  v", "\n DEV  v", "⎯ Failed ", "⎯ Unhandled Errors", "⎯ Startup Error", "\n Test Files  ", "\nstderr | "], load: () => import("./vitest.ts") },
  { name: "jest", commands: ["jest"], cues: ["\nPASS ", "\nFAIL ", "\n PASS  ", "\n FAIL  ", "\nTest Suites: ", "\n  console.", "\n  ●  ", "\nSummary of all failing tests"], load: () => import("./jest.ts") },
  { name: "node --test (spec)", commands: ["node --test"], cues: ["ms)\n", "\nℹ tests ", "\n✖ failing tests:"], load: () => import("./node-spec.ts") },
  { name: "node --test (TAP)", commands: ["node --test"], cues: ["  duration_ms: "], load: () => import("./node-tap.ts") },
  { name: "mocha", commands: ["mocha"], cues: ["  ✔ ", "  ✓ ", "  √ ", " passing (", "\n Exception during run: "], load: () => import("./mocha.ts") },
  { name: "playwright", commands: ["playwright test"], cues: [" test using ", " tests using "], load: () => import("./playwright.ts") },
  { name: "bun test", commands: ["bun test"], cues: ["\nbun test v", "\n(pass) ", "\n(fail) "], load: () => import("./bun.ts") },
  { name: "deno test", commands: ["deno test"], cues: [" test from ", " tests from ", " ... ok (", " ... FAILED (", "\n------- output", "\n ERRORS \n", "\nok | ", "\nFAILED | ", "\nerror: Test failed\n"], load: () => import("./deno.ts") },
  {
    name: "npm",
    commands: ["npm test", "npm t", "npm ci", ...scripts("npm run")],
    cues: ["\nnpm ", "looking for funding", "`npm ", ...beforeName("> ")],
    load: () => import("./npm.ts"),
  },
  {
    name: "pnpm",
    commands: scripts("pnpm", "pnpm run"),
    cues: ["\nProgress: resolved", "\nPackages", " store is at:", "\nLockfile is", " using pnpm", "ELIFECYCLE", "\nDone\n", "\nFailed\n", ...beforeName("$ ")],
    load: () => import("./pnpm.ts"),
  },
  {
    name: "yarn",
    commands: scripts("yarn", "yarn run"),
    cues: ["\nyarn ", "/4] ", "/5] ", "\ninfo Visit", "\ninfo All", "\nerror Command failed", "Done in ", " YN00"],
    load: () => import("./yarn.ts"),
  },
  { name: "eslint", commands: ["eslint"], cues: ["  error  ", "  warning  ", "\nOops! Something"], load: () => import("./eslint.ts") },
  { name: "tsc", commands: ["tsc", "tsgo", "vue-tsc"], cues: ["error TS", "warning TS", "message TS"], load: () => import("./tsc.ts") },
  {
    name: "biome",
    commands: ["biome check", "biome ci", "biome lint", "biome format"],
    cues: ["━━━━\n", ": lint/", ": assist/", ": format: ", ": parse: ", "\nChecked ", "\nFormatted "],
    load: () => import("./biome.ts"),
  },
  {
    name: "oxlint",
    commands: ["oxlint"],
    cues: [" ,-[", " ╭─[", " threads.\n", ": error ", ": warning "],
    load: () => import("./oxlint.ts"),
  },
  { name: "prettier", commands: ["prettier --check", "prettier -c"], cues: ["\nChecking formatting..."], load: () => import("./prettier.ts") },
];
