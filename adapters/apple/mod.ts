import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
const BUILD = ["\nBuilding for ", ".swift:", "\nBuild complete! ", "] Planning build", "\nFetching http", "\nComputing version for ", "which are unhandled; ", ": Invalid manifest ("];
const TEST = ["\nTest Suite '", "\nTest Case '", "\nTest suite '", "\nTest case '", " Test run started."];
// deno-fmt-ignore
const XCODE = ["\nCommand line invocation:", "' from project '", "\n** BUILD ", "\n** TEST ", "\nFailing tests:", "\nTesting failed:", " xcodebuild[", "--- xcodebuild: ", "\nTest session results", "\nWriting result bundle "];

// deno-fmt-ignore
export const apple: AdapterEntry[] = [
  { name: "swift test", commands: ["swift test"], cues: [...BUILD, ...TEST], load: () => import("./swift.ts") },
  { name: "swift build", commands: ["swift build"], cues: BUILD, load: () => import("./swift.ts") },
  { name: "xcodebuild", commands: ["xcodebuild"], cues: [...XCODE, ...TEST, ".swift:"], load: () => import("./xcodebuild.ts") },
];
