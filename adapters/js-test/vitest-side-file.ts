import type { DirectCall, SideFile } from "../types.ts";
import { readJestJson } from "./jest-json.ts";
import { configText, importsOnly, isInstalled } from "./project-config.ts";

/** Flags for a file of the user's own, for a configuration that is out of sight, or for no plain run. */
const EXCLUDING =
  /^(?:--(?:output-?file[.\w]*|config|root|reporters|watch|ui|merge-?reports|help|version)|-[crwhv]|--)(?:=|$)/i;
const PLAIN_MODULE = /^(?:vitest(?:\/config)?|vite|node:.*|path|url|fs|@vitejs\/plugin-.*|vite-tsconfig-paths)$/;
/** Variables by which every Vitest that has a reporter for agents knows one. */
const AGENT = ["AI_AGENT", "CLAUDECODE", "CLAUDE_CODE", "GEMINI_CLI", "CODEX_SANDBOX", "CODEX_THREAD_ID", "OPENCODE"];
/** Signs of an agent that only some versions act on. */
const MAYBE_AGENT =
  /^\w*AGENT=|^(?:REPL_ID|GOOSE_|JUNIE_|COPILOT_)|^PATH=.*\.pi.agent|^EDITOR=.*devin|^TERM_PROGRAM=.*kiro/;

export const sideFile: SideFile = {
  inject(call, folder) {
    const { args } = call;
    if ((args[0] !== "run" && !args.includes("--run")) || args.some((arg) => EXCLUDING.test(arg))) return;
    const config = configText(call, "vitest.config", "vite.config");
    if (!importsOnly(config, PLAIN_MODULE) || /\b(?:reporters|outputFile)\b/.test(config)) return;
    const named = args.flatMap((arg, index) =>
      arg === "--reporter" ? args[index + 1] : /^--reporter=(.*)/.exec(arg)?.[1] ?? []
    );
    const implied = named.length > 0 ? [] : impliedReporters(call);
    if (!implied || named.includes("json")) return;
    const reporters = [...implied, "json"].map((name) => `--reporter=${name}`);
    return [...args, ...reporters, `--outputFile.json=${folder}/vitest.json`];
  },
  trace: /^JSON report written to .*vitest\.json$/,
  read: (text) => readJestJson(text, "vitest"),
};

/** One `--reporter` replaces Vitest's own choice, so that has to be named too. Undefined where it is not certain. */
function impliedReporters(call: DirectCall): string[] | undefined {
  const { env } = call;
  if (env.GITHUB_ACTIONS) return;
  const knowsAgents = isInstalled(call, "vitest", 4, 1);
  if (knowsAgents === false) return ["default"];
  if (AGENT.some((name) => env[name])) return knowsAgents ? ["agent"] : undefined;
  return Object.entries(env).some(([name, value]) => MAYBE_AGENT.test(`${name}=${value}`)) ? undefined : ["default"];
}
