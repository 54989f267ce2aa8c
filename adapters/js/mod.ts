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
  {
    name: "vitest",
    commands: ["vitest"],
    cues: ["\n RUN  v", "\n DEV  v", "⎯⎯⎯⎯", "⎯ Failed ", "⎯ Un", "\n Test Files  ", "\nstderr | ", "\nstdout | ", "\n FAIL  ", "\n ✓ ", "\n × ", "\n ❯ ", "\n ↓ ", "  ✓ ", "  × "],
    load: () => import("./vitest.ts"),
  },
  {
    name: "jest",
    commands: ["jest"],
    cues: ["\nPASS ", "\nFAIL ", "\n PASS  ", "\n FAIL  ", "\nTest Suites: ", "\nTests: ", "\n  console.", "\n  ● ", "\nSummary of all failing tests", "  ✓ ", "  ✕ "],
    load: () => import("./jest.ts"),
  },
  { name: "node --test (spec)", commands: ["node --test"], cues: ["ms)\n", "\nℹ tests ", "\nℹ suites ", "\nℹ pass ", "\n✖ failing tests:", "\ntest at ", "\nFailed tests:\n"], load: () => import("./node-spec.ts") },
  {
    name: "TAP",
    commands: ["node --test", "tap", "tape", "bats", "prove"],
    cues: [...[..."123456789"].map((digit) => `ok ${digit}`), "\n1..", "  duration_ms: ", "\n# tests ", "\n# duration_ms ", "\n#   at ", " wallclock secs "],
    load: () => import("./tap.ts"),
  },
  { name: "playwright", commands: ["playwright test"], cues: [" test using ", " tests using ", "\n  ✓  ", "\n  ✘  ", " ───"], load: () => import("./playwright.ts") },
  {
    name: "ava",
    commands: ["ava"],
    cues: ["\n  ✔ ", " [fail]: ", "\n  Uncaught exception in ", "\n  Unhandled rejection in ", " test passed\n", " tests passed\n", " test failed\n", " tests failed\n"],
    load: () => import("./ava.ts"),
  },
  { name: "mocha", commands: ["mocha"], cues: ["  ✔ ", "  ✓ ", "  √ ", " passing (", "\n Exception during run: ", "  at Context.<anonymous> ("], load: () => import("./mocha.ts") },
  { name: "bun test", commands: ["bun test"], cues: ["\nbun test v", "\n(pass) ", "\n(fail) ", " across ", "\nBailed out after "], load: () => import("./bun.ts") },
  { name: "deno test", commands: ["deno test"], cues: [" test from ", " tests from ", " ... ok (", " ... FAILED (", "\n------- output", "\n ERRORS \n", "\nok | ", "\nFAILED | ", "\nerror: Test failed\n"], load: () => import("./deno.ts") },
  { name: "istanbul", commands: ["c8", "nyc"], cues: ["-|---------|-", "-|----------|-", "|     100 |", "|       0 |"], load: () => import("./coverage.ts") },
  {
    name: "npm",
    commands: ["npm test", "npm t", "npm ci", ...scripts("npm run")],
    cues: ["\nnpm ", "looking for funding", "`npm ", ...beforeName("> ")],
    load: () => import("./npm.ts"),
  },
  {
    name: "pnpm",
    commands: scripts("pnpm", "pnpm run"),
    cues: ["Progress: resolved", "\nScope: ", "\nExit status 1", "\nPackages", " store is at:", "\nLockfile is", " using pnpm", "ELIFECYCLE", "\nDone\n", "\nFailed\n", ...beforeName("$ ")],
    load: () => import("./pnpm.ts"),
  },
  {
    name: "yarn",
    commands: scripts("yarn", "yarn run"),
    cues: ["\nyarn ", "/4] ", "/5] ", "\ninfo Visit", "\ninfo All", "\nwarning ", "\nerror Command failed", "Done in ", " YN00"],
    load: () => import("./yarn.ts"),
  },
  { name: "eslint", commands: ["eslint"], cues: ["  error  ", "  warning  ", "\nOops! Something"], load: () => import("./eslint.ts") },
  { name: "tsc", commands: ["tsc", "tsgo", "vue-tsc"], cues: ["error TS", "warning TS", "message TS"], load: () => import("./tsc.ts") },
  { name: "deno check", commands: ["deno check"], cues: [" [ERROR]: ", " [WARN]: "], load: async () => (await import("./tsc.ts")).denoCheck },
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
  { name: "prettier", commands: ["prettier --check", "prettier -c"], cues: ["\nChecking formatting...", "ms (unchanged)"], load: () => import("./prettier.ts") },
  { name: "tsd", commands: ["tsd", "xo"], cues: ["\n  ✖  ", "\n  ⚠  "], load: () => import("./tsd.ts") },
  {
    name: "vite",
    commands: ["vite build"],
    cues: ["\nvite v", "\ntransforming...", " modules transformed.", "\nrendering chunks", "\ncomputing gzip", " kB │ ", "\n✓ built in ", "\nerror during build:"],
    load: async () => (await import("./bundlers.ts")).vite,
  },
  {
    name: "tsup",
    commands: ["tsup"],
    cues: ["CLI ", "ESM ", "CJS ", "IIFE ", "DTS ", " in dts build\n"],
    load: async () => (await import("./bundlers.ts")).tsup,
  },
  {
    name: "webpack",
    commands: ["webpack"],
    cues: [" [emitted]", " [compared for emit]", " [built]", "runtime modules ", "orphan modules ", "cacheable modules ", "modules by ", "assets by ", "\nwebpack ", "[webpack.Progress] ", "\nEntrypoint "],
    load: async () => (await import("./bundlers.ts")).webpack,
  },
  { name: "webpack errors", commands: ["webpack"], cues: ["\nERROR in ", "\nWARNING in ", "\nERROR[", "\nWARNING["], load: async () => (await import("./bundler-errors.ts")).webpack },
  { name: "esbuild", commands: ["esbuild"], cues: ["\n  dist/", "\n  out/", "\n  build/", "\n  lib/", "\n⚡ Done in "], load: async () => (await import("./bundlers.ts")).esbuild },
  { name: "esbuild errors", commands: ["esbuild"], cues: ["✘ [ERROR] ", "\nX [ERROR] ", "▲ [WARNING] ", "\nError: Build failed with ", ": ERROR: "], load: async () => (await import("./bundler-errors.ts")).esbuild },
  {
    name: "next build",
    commands: ["next build"],
    cues: [" Running next.config", " optimized production build", " TypeScript ", " validity of types", " Collecting page data", " Collecting build traces", " static pages ", " page optimization", "\nRoute (", "├ ○ /", "├ ƒ /", "├ ● /", "┌ ○ /", "┌ ƒ /", "  (Static) ", "\n> Build error occurred", "\nFailed to compile."],
    load: async () => (await import("./bundlers.ts")).next,
  },
  { name: "node warnings", commands: [], cues: ["\n(node:", " --trace-warnings ", " --trace-deprecation ", "\nnpm warn ", "\nnpm WARN ", "] (WARN) ", "Unsupported engine: ", "\n[baseline-browser-mapping] ", "\nBrowserslist: "], load: () => import("./warnings.ts") },
];
