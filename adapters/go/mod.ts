import type { AdapterEntry } from "../types.ts";

const build = {
  cues: [".go:", " issues:\n", "\ngo: downloading ", "\ngo: finding ", "\ngo: found ", "\ngo: extracting "],
  load: () => import("./build.ts"),
};

// deno-fmt-ignore
export const go: AdapterEntry[] = [
  {
    name: "go test",
    commands: ["go test"],
    cues: ["\n=== RUN ", "--- FAIL: ", "--- PASS: ", "\nok  \t", "\nFAIL\t", "\nFAIL\n", "\n?   \t", "\nWARNING: DATA RACE",
      "\nRunning Suite: ", " specs "],
    load: () => import("./test.ts"),
  },
  { name: "go test -json", commands: ["go test"], cues: ['"Action":"'], load: () => import("./test-json.ts") },
  { name: "go build", commands: ["go build", "go vet"], ...build },
  { name: "golangci-lint", commands: ["golangci-lint run"], ...build },
];
