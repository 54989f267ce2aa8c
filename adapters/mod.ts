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
  anyLinter,
];
