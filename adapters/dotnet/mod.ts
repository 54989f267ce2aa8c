import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const dotnet: AdapterEntry[] = [
  { name: "dotnet build", commands: ["dotnet build"], cues: ["Determining projects to restore", "\nMSBuild version ", "\nBuild succeeded.\n", "\nBuild FAILED.\n", ".csproj]", ".csproj::", ".csproj : ", ".fsproj]", ".vbproj]", "MSBUILD : ", "): error CS", "): warning CS"], load: () => import("./build.ts") },
  { name: "dotnet test", commands: ["dotnet test"], cues: ["\nTest run for ", "\n  Failed ", "\n  Passed ", "\n  Skipped ", "!  - Failed: ", "! - Failed: ", "\n[xUnit.net "], load: async () => (await import("./test.ts")).vstest },
  { name: "dotnet test (Testing.Platform)", commands: ["dotnet test"], cues: [" Microsoft.Testing.Platform ", "\nMSTest v", ".dll (net", ".exe (net", "\nTest run summary: "], load: async () => (await import("./test.ts")).testingPlatform },
  { name: "nunit", commands: ["nunit3-console"], cues: ["\nNUnit", ") Failed : ", ") Error : ", "\nErrors, Failures and ", "\nTest Run Summary\n", "\n  Test Count: "], load: async () => (await import("./console-runners.ts")).nunit },
  { name: "xunit", commands: ["xunit.console"], cues: ["\nxUnit.net ", "\n=== TEST EXECUTION "], load: async () => (await import("./console-runners.ts")).xunit },
];
