import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
const PYTEST_CUES = [
  "= test session starts =", "= FAILURES =", "= ERRORS =", "= warnings summary", "= short test summary info =",
  " passed in ", " failed in ", " error in ", " errors in ", " skipped in ", " deselected in ", " warning in ",
  " warnings in ", "no tests ran in ", "\nbringing up nodes", "\nINTERNALERROR> ", "Fatal Python error: ",
  "+ Timeout +", "\nImportError while loading conftest ", "outcomes.Exit: ", "! Interrupted: ", ...Array.from("0123456789", (digit) => `${digit}%]\n`),
];

/** The beginnings of the common rules' codes, as they stand behind a place. */
const codes = (list: string) => list.split(" ").map((code) => `: ${code}`);
const FLAKE8_CUES = codes("E1 E2 E3 E4 E5 E7 E9 W1 W2 W3 W5 W6 F4 F5 F6 F7 F8 C4 C9 B0 D1 N8");

// deno-fmt-ignore
export const python: AdapterEntry[] = [
  { name: "pytest", commands: ["pytest", "py.test"], cues: PYTEST_CUES, load: () => import("./pytest.ts") },
  { name: "unittest", commands: ["unittest"], cues: [`\n${"=".repeat(70)}\n`, "\nRan ", ") ... "], load: () => import("./unittest.ts") },
  { name: "ruff", commands: ["ruff check", "ruff format"], cues: [...FLAKE8_CUES, ...codes("I00 UP0 SIM RUF PLR PLW ANN S10"), "--> ", "  |\n", "[*] ", " unsafe fix", "\nNo fixes available", "\nFound ", ": invalid-syntax: ", ": unformatted: ", "\nWould reformat: "], load: () => import("./ruff.ts") },
  { name: "flake8", commands: ["flake8"], cues: FLAKE8_CUES, load: () => import("./flake8.ts") },
  { name: "mypy", commands: ["mypy"], cues: [": error: ", ": note: ", ": error:\n"], load: () => import("./mypy.ts") },
  { name: "pyright", commands: ["pyright", "basedpyright"], cues: [" - error: ", " - warning: ", " - information: "], load: () => import("./pyright.ts") },
  { name: "pylint", commands: ["pylint"], cues: ["** Module ", " (duplicate-code)\n", ...codes("C0 C1 R0 R1 W0 W1 E0 E1 F0")], load: () => import("./pylint.ts") },
  { name: "pre-commit", commands: ["pre-commit run"], cues: [".Passed\n", ".Failed\n", "Skipped\n", " environment for ", "] Once installed this", "] This may take a few"], load: () => import("./pre-commit.ts") },
  { name: "pip", commands: [], cues: ["\nCollecting ", "\nObtaining ", "\nRequirement already satisfied: ", "dependencies: started\n", " collected packages: ", "\n[notice] "], load: () => import("./pip.ts") },
  { name: "uv", commands: [], cues: ["\nResolved ", "\nPrepared ", "iB)\n", " @ file:", "\nCreating virtual environment at: "], load: () => import("./uv.ts") },
  { name: "tox", commands: ["tox", "nox"], cues: ["\n.pkg", ": install_", ": OK ✔ in ", "\nnox > "], load: () => import("./tox.ts") },
];
