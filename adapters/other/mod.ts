import type { AdapterEntry } from "../types.ts";

export const other: AdapterEntry[] = [
  {
    name: "rspec",
    commands: ["rspec", "bundle exec rspec"],
    cues: ["\nFailures:\n", "\nPending: (", " (files took ", "\nAn error occurred ", "`raise SyntaxError`"],
    load: () => import("./rspec.ts"),
  },
  { name: "phpunit", commands: ["phpunit"], cues: [" by Sebastian Bergmann"], load: () => import("./phpunit.ts") },
  {
    name: "dotnet build",
    commands: ["dotnet build"],
    // deno-fmt-ignore
    cues: [
      "Determining projects to restore", "\nMSBuild version ", "\nBuild succeeded.\n", "\nBuild FAILED.\n",
      ".csproj]", ".csproj::", ".csproj : ", ".fsproj]", ".vbproj]", "MSBUILD : ", "): error CS", "): warning CS",
    ],
    load: () => import("./dotnet-build.ts"),
  },
  {
    name: "dotnet test",
    commands: ["dotnet test"],
    cues: ["\nTest run for ", "\n  Failed ", "!  - Failed: ", "! - Failed: "],
    load: () => import("./dotnet-test.ts"),
  },
];
