import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const system: AdapterEntry[] = [
  {
    name: "git",
    commands: ["git"],
    cues: [
      " objects: ", " deltas: ", " files: ", "Filtering content: ", "Checking connectivity: ", " index flags: ", "remote: Total ", "\nTotal ",
      "\nDelta compression ", "\nRebasing (", "\nYou are in 'detached HEAD' ", "\nhint: Using '", '\n  (use "git ', " added to commit ",
      "\nChanges to be ", "\nChanges not staged ", "\nUntracked files:", "\nIgnored files:", "\nUnmerged paths:", "\nRemoving ", "\nWould remove ",
    ],
    load: () => import("./git.ts"),
  },
  {
    name: "apt",
    commands: ["apt", "apt-get", "dpkg"],
    cues: [
      "\nReading package lists", "\nGet:", "\nHit:", "\nIgn:", "\nWARNING: apt does not ", "\ndebconf: ", "\nSelecting previously ", "(Reading database ",
      "\nPreparing to unpack ", "\nUnpacking ", "\nSetting up ", "\nProcessing triggers for ", "\nE: Unable to locate ", "\nScanning processes",
    ],
    load: () => import("./apt.ts"),
  },
  { name: "curl", commands: ["curl"], cues: ["% Received % Xferd", " --:--:-- "], load: async () => (await import("./downloads.ts")).curl },
  { name: "wget", commands: ["wget"], cues: ["--  http", "--  ftp", "K ........"], load: async () => (await import("./downloads.ts")).wget },
  {
    name: "opentofu",
    commands: ["tofu", "terraform"],
    cues: [": Refreshing state...", ": Reading...", ": Creating...", ": Modifying...", ": Destroying...", " elapsed]", " the selected providers ", " has compared your real ", " the -out option ", " may now begin working with "],
    load: () => import("./opentofu.ts"),
  },
];
