import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const ruby: AdapterEntry[] = [
  { name: "rspec", commands: ["rspec", "bundle exec rspec"], cues: ["\nFailures:\n", "\nPending: (", " (files took ", " slowest example", "\nAn error occurred ", "`raise SyntaxError`"], load: () => import("./rspec.ts") },
  { name: "minitest", commands: ["rake test", "rails test", "bundle exec rake test", "bundle exec rails test"], cues: ["\nRun options: ", " s = ", "Failure:\n", "Error:\n", "Skipped:\n", " runs/s, ", " runs, "], load: () => import("./minitest.ts") },
];
