import type { AdapterEntry } from "../types.ts";

/** Each goal for each launcher, also after `clean`. */
function calls(launchers: string[], goals: string[]): string[] {
  return launchers.flatMap((launcher) => goals.flatMap((goal) => [`${launcher} ${goal}`, `${launcher} clean ${goal}`]));
}

export const jvm: AdapterEntry[] = [
  {
    name: "maven",
    commands: calls(["mvn", "mvnw"], ["test", "verify", "compile", "test-compile", "package"]),
    // deno-fmt-ignore
    cues: [
      "Scanning for projects", "] Tests run: ", "\n[INFO] --- ", "] BUILD ", "] COMPILATION ERROR", "[Help 1]\n",
      "] Failed to execute goal", "<<< FAILURE!", "<<< ERROR!",
      "Downloading from ", "Downloaded from ", "Downloading: ", "Downloaded: ", "\nProgress (", " :: Spring Boot :: ",
    ],
    load: () => import("./maven.ts"),
  },
  {
    name: "gradle",
    commands: calls(["gradle", "gradlew"], ["test", "check", "build", "assemble", "compileJava", "compileKotlin"]),
    // deno-fmt-ignore
    cues: [
      "\n> Task :", "\nStarting a Gradle Daemon", "\nTo honour the JVM", "\nFAILURE: Build ", "\nBUILD SUCCESSFUL in ",
      "\nBUILD FAILED in ", " completed, ", " actionable task", "onfiguration cache ", " PASSED\n", " FAILED\n",
    ],
    load: () => import("./gradle.ts"),
  },
  {
    name: "javac",
    commands: ["javac"],
    cues: [".java:", " a deprecated API", " unchecked or unsafe "],
    load: async () => (await import("./compilers.ts")).javac,
  },
  {
    name: "kotlinc",
    commands: ["kotlinc"],
    cues: [".kt:", ".kts:"],
    load: async () => (await import("./compilers.ts")).kotlinc,
  },
];
