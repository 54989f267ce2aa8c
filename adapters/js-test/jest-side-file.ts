import type { DirectCall, SideFile } from "../types.ts";
import { readJestJson } from "./jest-json.ts";
import { configText, installedVersion } from "./project-config.ts";

/** Flags for a file of the user's own, for something other than a test run, or whose output `--json` would move. */
const EXCLUDING =
  /^(?:--(?:no-)?(?:json|output-?file|use-?stderr|watch\w*|watch-all|(?:list|collect)-?tests|show-?config|clear-?cache|(?:select|ignore)-?projects|debug|init|help|version)|-[hv]|--)(?:=|$)/i;

export const sideFile: SideFile = {
  inject(call, folder) {
    const config = [configText(call, "jest.config"), ...call.readConfig("package.json")].join("\n");
    if (call.args.some((arg) => EXCLUDING.test(arg)) || /\b(?:outputFile|useStderr)\b/.test(config)) return;
    // Before Jest 30, `--json` takes the coverage table away.
    if (!(installedVersion(call, "jest") >= 30) && mayCollectCoverage(call, config)) return;
    // `--json` alone would send the tests' logs to stderr.
    return [...call.args, "--json", `--outputFile=${folder}/jest.json`, "--useStderr=false"];
  },
  trace: /^Test results written to: .*jest\.json$/,
  read: (text) => readJestJson(text, "jest"),
};

function mayCollectCoverage({ args }: DirectCall, config: string): boolean {
  return args.some((arg) => /coverage|^(?:-c|--config|--preset|--projects)\b/i.test(arg)) ||
    /\bcollectCoverage\b|\brequire\(|\bimport (?!type )|\bpreset\W+(?!ts-jest)\w/.test(config);
}
