import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const linters: AdapterEntry[] = [
  { name: "rubocop", commands: ["rubocop", "bundle exec rubocop"], cues: [": C: ", ": W: ", ": E: ", ": F: ", ": R: ", ": I: ", ".rb ==\n", " inspected, ", ": # new in ", "\nPlease also note that you can opt-in"], load: async () => (await import("./formats.ts")).rubocop },
  { name: "phpstan", commands: ["phpstan"], cues: ["\n  Line  ", "\n [ERROR] Found ", "\n [OK] No errors"], load: async () => (await import("./formats.ts")).phpstan },
  { name: "stylelint", commands: ["stylelint"], cues: ["  ✖  ", "  ⚠  ", "  ×  ", "  ‼  ", ") [error]\n", ") [warning]\n"], load: async () => (await import("./formats.ts")).stylelint },
  { name: "shellcheck", commands: ["shellcheck"], cues: [" [SC", "^ SC", "^-- SC"], load: async () => (await import("./formats.ts")).shellcheck },
  { name: "yamllint", commands: ["yamllint"], cues: [": [error] ", ": [warning] ", "  error    ", "  warning  "], load: async () => (await import("./formats.ts")).yamllint },
  { name: "black", commands: ["black"], cues: ["\nwould reformat ", "\nreformatted ", " left unchanged", " reformatted.\n", "\nAll done! ", "\nOh no! ", "\nFound input source", " since last run.\n", " good job.\n"], load: async () => (await import("./formats.ts")).black },
  { name: "scalac", commands: ["scalac", "sbt", "scala-cli"], cues: [".scala:", ".sc:"], load: async () => (await import("./formats.ts")).scalac },
  { name: "SARIF", commands: [], cues: ["sarif-2.1.0", "sarif-schema-2.1.0", '"version": "2.1.0"', '"version":"2.1.0"', '"version" : "2.1.0"'], load: () => import("./sarif.ts") },
  { name: "swiftlint", commands: ["swiftlint"], cues: [" Violation: ", "\nLinting ", "\nDone linting! "], load: async () => (await import("./formats.ts")).swiftlint },
];

/** Any tool's `file:line:column: message`. It is last in the list, and so gets only what no other adapter takes. */
export const anyLinter: AdapterEntry = {
  name: "file:line:column: message",
  commands: [],
  // The only literal text that these lines share is a column between colons.
  cues: Array.from({ length: 100 }, (_, column) => `:${column}: `),
  load: () => import("./any-linter.ts"),
};
