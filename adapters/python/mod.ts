import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
const PYTEST_CUES = [
  "= test session starts =", "= FAILURES =", "= ERRORS =", "= warnings summary", "= short test summary info =",
  " passed in ", " failed in ", " error in ", " errors in ", " skipped in ", " deselected in ", " warning in ",
  " warnings in ", "no tests ran in ", "\nbringing up nodes", "\nINTERNALERROR> ", "Fatal Python error: ",
  "+ Timeout +", "\nImportError while loading conftest ", "outcomes.Exit: ", "! Interrupted: ",
  "\n-- Docs: ", "\nPASSED ", "\nFAILED ", "\nSKIPPED [", " PASSED\n", "= PASSES =", " xfailed in ", " xpassed in ",
  "\nResults (",
  ...Array.from("0123456789", (digit) => `${digit}%]\n`),
];

// deno-fmt-ignore
const DJANGO_CUES = [
  " test(s).\n", " for alias '", "\nSkipping setup of ", "\nImporting application ", "\nTesting against Django",
  "\nOperations to perform:", "\n  Synchronize unmigrated", "\n  Apply all migrations", "\nSynchronizing apps ",
  " Creating table", " Running deferred SQL", "\nRunning migrations:", "\n  Applying ", "\n  No migrations to ", "\n OK",
  "-migrate handlers ", "\nAdding content type '", "\nAdding permission '", "\nCache table '", " silenced).\n",
];

// deno-fmt-ignore
const SYMPY_CUES = [
  " test process starts ", " rst doctests start ", ".py[", ".rst [", "\ntest_", "  [OK]\n", "  [FAIL]\n",
  `\n${"_".repeat(70)}`, "tests finished: ",
];

// deno-fmt-ignore
const PIP_CUES = [
  "\nCollecting ", "\nObtaining ", "\nRequirement already satisfied: ", ": started\n", ": finished with status '",
  " collected packages: ", "\n[notice] ", ".whl (", " eta 0:", "Created wheel for ", "Attempting uninstall: ", "  Uninstalling ", "  Stored in directory: ",
  "Found existing installation: ", "Running setup.py ", "Link requires a different", "\nDefaulting to user ",
  " to PATH or,", " not on PATH.\n", "subprocess-exited-", "metadata-generation-", "failed-wheel-", "error: Command '['", " exit code: 1\n", " lines of output]",
  "See above for ", "[end of output]", " with pip.\n", ", not pip.\n", " not run successfully.\n", " package metadata.\n",
  "(from versions: ", "\nERROR: Ignored the following ", "\nnote: If you believe ",
];

// deno-fmt-ignore
const SETUPTOOLS_CUES = [
  ...["build", "install", "bdist", "egg_info", "dist_info", "editable_", "develop", "sdist", "check\n", "config_"].map((command) => `running ${command}`),
  "copying ", "creating build", "removing build", " to build/", "byte-compiling ", ".egg-info", ".dist-info", "reading manifest ",
  "adding '", "adding license ", "building '", " matching '", ".pyx because", "] Cythonizing ", "build/temp.", "build/lib.",
];

// deno-fmt-ignore
const CONDA_CUES = [
  "\nCollecting package metadata", "\nSolving environment: ", " transaction: ", "\nDownloading and Extracting", "\nLinking ",
  "\nUnlinking ", " specs:\n", " Starting\n", " Done (", "\nTransaction ", " KB  ", " MB  ", "/noarch::", "-64::", "-arm64::", "-aarch64::", " conda-forge ", " pkgs/main ",
];

// deno-fmt-ignore
const SPHINX_CUES = [
  "\nRunning Sphinx v", "\nbuilding [", "\nupdating environment: ", "\nreading sources.", "\nwriting output.",
  "\nhighlighting module ", "\ncopying ", "\nloading translations ", "\nloading pickled ", "\nmaking output ", "\npickling env",
  "\nchecking consistency.", "\npreparing documents.", "\ngenerating indices.", "\nwriting additional ", "\ndumping ",
  "\nlooking for now-", "\nlocale_dir ", "\nWriting evaluated ", ": WARNING: ", ": ERROR: ",
];

const builds = () => import("./builds.ts");

/** The beginnings of the common rules' codes, as they stand behind a place. */
const codes = (list: string) => list.split(" ").map((code) => `: ${code}`);
const FLAKE8_CUES = codes("E1 E2 E3 E4 E5 E7 E9 W1 W2 W3 W5 W6 F4 F5 F6 F7 F8 C4 C9 B0 D1 N8");

// deno-fmt-ignore
export const python: AdapterEntry[] = [
  { name: "pytest", commands: ["pytest", "py.test"], cues: PYTEST_CUES, load: () => import("./pytest.ts") },
  { name: "unittest", commands: ["unittest"], cues: [`\n${"=".repeat(70)}\n`, "\nRan ", ") ... ", ...DJANGO_CUES], load: () => import("./unittest.ts") },
  { name: "ruff", commands: ["ruff check", "ruff format"], cues: [...FLAKE8_CUES, ...codes("I00 UP0 SIM RUF PLR PLW ANN S10"), "--> ", "  |\n", "[*] ", " unsafe fix", "\nNo fixes available", "\nFound ", ": invalid-syntax: ", ": unformatted: ", "\nWould reformat: "], load: () => import("./ruff.ts") },
  { name: "flake8", commands: ["flake8"], cues: FLAKE8_CUES, load: async () => (await import("./ruff.ts")).flake8 },
  { name: "mypy", commands: ["mypy"], cues: [": error: ", ": note: ", ": error:\n", " source file"], load: () => import("./mypy.ts") },
  { name: "ruff (JSON Lines)", commands: ["ruff check"], cues: ['\n{"cell":'], load: async () => (await import("./json-lines.ts")).ruff },
  { name: "mypy (JSON Lines)", commands: ["mypy"], cues: ['\n{"file": '], load: async () => (await import("./json-lines.ts")).mypy },
  { name: "pyright", commands: ["pyright", "basedpyright"], cues: [" - error: ", " - warning: ", " - information: "], load: () => import("./pyright.ts") },
  { name: "ty", commands: ["ty check"], cues: ["--> ", ": error[", ": warning["], load: () => import("./ty.ts") },
  { name: "pylint", commands: ["pylint"], cues: ["** Module ", " (duplicate-code)\n", ...codes("C0 C1 R0 R1 W0 W1 E0 E1 F0")], load: () => import("./pylint.ts") },
  { name: "pre-commit", commands: ["pre-commit run"], cues: [".Passed\n", ".Failed\n", "Skipped\n", " environment for ", "] Once installed this", "] This may take a few"], load: () => import("./pre-commit.ts") },
  { name: "doctest", commands: ["doctest"], cues: [`\n${"*".repeat(70)}\n`, "\nTrying:\n", " had no tests:\n", " passed all tests:\n", " had failures:\n", "*Test Failed*"], load: () => import("./doctest.ts") },
  { name: "sympy", commands: [], cues: SYMPY_CUES, load: () => import("./sympy.ts") },
  { name: "pip", commands: [], cues: PIP_CUES, load: () => import("./pip.ts") },
  { name: "uv", commands: [], cues: ["\nResolved ", "\nPrepared ", "iB)\n", " @ file:", "\nCreating virtual environment at: "], load: async () => (await builds()).uv },
  { name: "tox", commands: ["tox", "nox"], cues: ["\n.pkg", ": install_", ": OK ✔ in ", " seconds) /", "\nnox > "], load: async () => (await builds()).tox },
  { name: "setuptools", commands: [], cues: SETUPTOOLS_CUES, load: async () => (await builds()).setuptools },
  { name: "conda", commands: [], cues: CONDA_CUES, load: async () => (await builds()).conda },
  { name: "sphinx", commands: ["sphinx-build"], cues: SPHINX_CUES, load: async () => (await builds()).sphinx },
  { name: "coverage", commands: ["coverage"], cues: [" Stmts "], load: async () => (await builds()).coverage },
];
