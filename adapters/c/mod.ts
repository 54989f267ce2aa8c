import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const c: AdapterEntry[] = [
  { name: "ctest", commands: ["ctest"], cues: ["\nTest project ", "\nInternal ctest ", "\nUpdateCTestConfiguration ", " Test #", " Test  #", " Test   #", "% tests passed", "\nTotal Test time ", "\nThe following tests "], load: () => import("./ctest.ts") },
  { name: "gtest", commands: [], cues: [" FAILED TEST", "[==========] ", "[ RUN      ] ", "[       OK ] ", "[  PASSED  ] ", "[  FAILED  ] ", "[  SKIPPED ] ", "\nRunning main() from ", "\nNote: Google Test ", "\nRepeating all tests ", ": Failure\n"], load: () => import("./gtest.ts") },
  { name: "catch2", commands: [], cues: [": FAILED:\n", ": FAILED - but was ok:\n", ": PASSED:\n", ": SKIPPED:\n", "\ntest cases: ", "\nAll tests passed (", "\nRandomness seeded to: ", " host application.\n", "\nFilters: "], load: () => import("./catch2.ts") },
  { name: "doctest (C++)", commands: [], cues: ["\n[doctest] ", "\nTEST CASE:  ", "\n  Scenario: ", ": CHECK", ": REQUIRE", ": WARN(", ": WARN_", "ERROR: test case "], load: () => import("./doctest.ts") },
  { name: "meson test", commands: ["meson test"], cues: [" OK     ", " FAIL     ", " SKIP     ", " ERROR     ", " TIMEOUT   ", " EXPECTEDFAIL ", " UNEXPECTEDPASS ", " RUNNING  ", "\nOk:     ", "\nninja: no work "], load: () => import("./meson-test.ts") },
  { name: "make check", commands: [], cues: ["\nPASS: ", "\nFAIL: ", "\nSKIP: ", "\nXFAIL: ", "\nXPASS: ", "\nERROR: ", "\nTestsuite summary", "\n# TOTAL: ", "\n# PASS: ", "\n# SKIP: ", "\n# XFAIL: ", "\n# FAIL: "], load: () => import("./automake-check.ts") },
  { name: "configure", commands: ["configure"], cues: ["\nchecking ", "\nconfigure: ", "\nconfig.status: "], load: async () => (await import("./configure.ts")).autoconf },
  { name: "cmake", commands: ["cmake"], cues: [" compiler identification is ", "\n-- Looking for ", "\n-- Performing Test ", "\n-- Configuring done"], load: async () => (await import("./configure.ts")).cmake },
  { name: "meson setup", commands: ["meson setup"], cues: ["\nThe Meson build system", "\nHas header ", "\nChecking for function ", "\nCompiler for "], load: async () => (await import("./configure.ts")).meson },
  { name: "sanitizer", commands: [], cues: ["Sanitizer: "], load: () => import("./sanitizer.ts") },
  {
    name: "cc",
    commands: ["make", "gmake", "gcc", "g++", "cc", "c++", "clang", "clang++", "cmake --build", "ninja", "meson compile"],
    cues: [
      ": error: ", ": fatal error: ", ": warning: ", "\nIn file included from ", ": In ", ": At ", "\nIn function ",
      "ld: ", ": undefined reference to ", "\nUndefined symbols for ", "\nduplicate symbol ",
      "make: ", "make[", "ninja: ", "\ncc -", "\ngcc ", "\ng++ ", "\nc++ ", "\nclang", "\nlibtool: ", "\n  CC  ", "\n  CXX  ",
      "] Building ", "] Linking ", "] Built target ", "] Compiling C",
      "\ndepbase=`", " --mode=compile ", " --mode=link ", "\nmake  ", "\nMaking all in ", "\nMaking check in ", "\nINFO: autodetecting ",
    ],
    load: () => import("./cc.ts"),
  },
];
