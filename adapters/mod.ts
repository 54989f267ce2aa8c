import { apple } from "./apple/mod.ts";
import { c } from "./c/mod.ts";
import { dart } from "./dart/mod.ts";
import { dotnet } from "./dotnet/mod.ts";
import { go } from "./go/mod.ts";
import { js } from "./js/mod.ts";
import { jvm } from "./jvm/mod.ts";
import { anyLinter, linters } from "./linters/mod.ts";
import { php } from "./php/mod.ts";
import { python } from "./python/mod.ts";
import { ruby } from "./ruby/mod.ts";
import { rust } from "./rust/mod.ts";
import { system } from "./system/mod.ts";
import type { AdapterEntry } from "./types.ts";

const WARNING_CUES = ["Warning: ", ": warning: ", ".php on line "];
const STACK_CUES = [
  '  File "',
  "\n\tat ",
  "\n    at ",
  "\n      at ",
  "\n        at ",
  "\ngoroutine ",
  "tack backtrace:\n",
  "\n\tfrom ",
];

/** Every adapter. Where a line wakes several, the one that the command names is asked first, then these in order. */
export const ADAPTERS: readonly AdapterEntry[] = [
  ...python,
  ...js,
  ...rust,
  ...go,
  ...jvm,
  ...ruby,
  ...php,
  ...dotnet,
  ...dart,
  ...linters,
  ...apple,
  ...c,
  ...system,
  // These read any program's output, so every tool's own adapter comes before them.
  { name: "warnings", commands: [], cues: WARNING_CUES, load: () => import("./warnings.ts") },
  { name: "crash", commands: [], cues: STACK_CUES, notInLogs: true, load: () => import("./crash.ts") },
  anyLinter,
];

/** The user's own adapters are asked first. Without any, the list keeps its identity, and so its prepared cues. */
export function allAdapters(userAdapters: readonly AdapterEntry[]): readonly AdapterEntry[] {
  return userAdapters.length > 0 ? [...userAdapters, ...ADAPTERS] : ADAPTERS;
}
