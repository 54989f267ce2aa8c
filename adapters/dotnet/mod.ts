import type { AdapterEntry } from "../types.ts";

export const dotnet: AdapterEntry[] = [
  {
    name: "dotnet build",
    commands: ["dotnet build"],
    // deno-fmt-ignore
    cues: [
      "Determining projects to restore", "\nMSBuild version ", "\nBuild succeeded.\n", "\nBuild FAILED.\n",
      ".csproj]", ".csproj::", ".csproj : ", ".fsproj]", ".vbproj]", "MSBUILD : ", "): error CS", "): warning CS",
    ],
    load: () => import("./build.ts"),
  },
  {
    name: "dotnet test",
    commands: ["dotnet test"],
    cues: ["\nTest run for ", "\n  Failed ", "!  - Failed: ", "! - Failed: "],
    load: () => import("./test.ts"),
  },
];
