import type { AdapterEntry } from "../types.ts";

export const ruby: AdapterEntry[] = [
  {
    name: "rspec",
    commands: ["rspec", "bundle exec rspec"],
    cues: ["\nFailures:\n", "\nPending: (", " (files took ", "\nAn error occurred ", "`raise SyntaxError`"],
    load: () => import("./rspec.ts"),
  },
];
