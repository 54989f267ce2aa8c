import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const c: AdapterEntry[] = [
  { name: "ctest", commands: ["ctest"], cues: ["\nTest project ", "\nInternal ctest ", "\nUpdateCTestConfiguration ", " Test #", " Test  #", " Test   #", "% tests passed"], load: () => import("./ctest.ts") },
  { name: "gtest", commands: [], cues: ["[==========] ", "[ RUN      ] ", "[       OK ] ", "[  PASSED  ] ", "[  FAILED  ] ", "[  SKIPPED ] ", "\nRunning main() from ", "\nNote: Google Test ", ": Failure\n"], load: () => import("./gtest.ts") },
  { name: "sanitizer", commands: [], cues: ["Sanitizer: "], load: () => import("./sanitizer.ts") },
  {
    name: "cc",
    commands: ["make", "gmake", "gcc", "g++", "cc", "c++", "clang", "clang++", "cmake --build", "ninja"],
    cues: [
      ": error: ", ": fatal error: ", ": warning: ", "\nIn file included from ", ": In ", ": At ", "\nIn function ",
      "ld: ", ": undefined reference to ", "\nUndefined symbols for ", "\nduplicate symbol ",
      "make: ", "make[", "ninja: ", "\ncc -", "\ngcc ", "\ng++ ", "\nc++ ", "\nclang", "\nlibtool: ", "\n  CC  ", "\n  CXX  ",
      "] Building ", "] Linking ", "] Built target ", "] Compiling C", " compiler identification is ", "\n-- Configuring done",
    ],
    load: () => import("./cc.ts"),
  },
];
