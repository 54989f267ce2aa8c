import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
const PYTEST_CUES = [
  "= test session starts =", "= FAILURES =", "= ERRORS =", "= warnings summary", "= short test summary info =",
  " passed in ", " failed in ", " error in ", " errors in ", " skipped in ", " deselected in ", " warning in ",
  " warnings in ", "no tests ran in ", "\nbringing up nodes", "\nINTERNALERROR> ", "Fatal Python error: ",
  "+ Timeout +", "outcomes.Exit: ", "! Interrupted: ", ...Array.from("0123456789", (digit) => `${digit}%]\n`),
];

// deno-fmt-ignore
export const python: AdapterEntry[] = [
  { name: "pytest", commands: ["pytest", "py.test"], cues: PYTEST_CUES, load: () => import("./pytest.ts") },
];
