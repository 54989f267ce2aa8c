import type { DirectCall, SideFile } from "../types.ts";

const CONFIG_FILES = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
  "conftest.py",
];
/** The user's own report, or the plugin switched off. */
const JUNIT = /--junit-?x|no:junitxml|\bxmlpath\b/;
/** With a JUnit file `record_property` warns, which would fail a test where warnings are errors. */
const STRICT_WARNINGS = /(?:-W|--pythonwarnings)[\s="',]{0,9}error|filterwarnings[^\]]{0,500}?\berror\b/;
const RUNS_NO_TESTS =
  /(?:^|[\s"'=])(?:-h|-VV?|--help|--version|--co|--collect-?only|--fixtures(?:-per-test)?|--funcargs|--markers|--cache-show|--setup-(?:plan|only))(?:$|[\s"'=])/;
/** A word with more slashes is no path, and each of its folders would be searched. */
const MAX_FOLDERS = 32;
const ARGUMENT_FILE = /(?:^|[\s"'])@([^\s"']+)/g;
const CONFIG_OPTION = /(?:^|\n)(?:-[lqsvx]*c|--config-file)[\n=]?([^\n]+)/g;

export const sideFile: SideFile = {
  inject(call, folder) {
    const options = expand([...call.args, ...(call.env.PYTEST_ADDOPTS ?? "").split(/\s+/)].join("\n"), call);
    if (options === undefined || JUNIT.test(options) || RUNS_NO_TESTS.test(options)) return undefined;
    if (STRICT_WARNINGS.test(options) || call.env.PYTHONWARNINGS?.includes("error")) return undefined;
    const forbids = (text: string) => JUNIT.test(expand(text, call) ?? text) || STRICT_WARNINGS.test(text);
    if (configPaths(options).flatMap((path) => call.readConfig(path)).some(forbids)) return undefined;
    // In front, the flag can be neither a path behind `--` nor the value of an option.
    return [`--junit-xml=${folder}/junit.xml`, ...call.args];
  },
  trace: /^-+ generated xml file: .*junit\.xml -+/,
  read: async (text) => (await import("./pytest-junit.ts")).readPytestJunit(text),
};

/** Adds the text of every `@file`. Undefined where one cannot be read. */
function expand(text: string, call: DirectCall, seen = new Set<string>()): string | undefined {
  let all = text;
  for (const [, path] of text.matchAll(ARGUMENT_FILE)) {
    if (seen.has(path)) continue;
    const files = call.readConfig(path);
    const inner = files.length > 0 ? expand(files.join("\n"), call, seen.add(path)) : undefined;
    if (inner === undefined) return undefined;
    all += `\n${inner}`;
  }
  return all;
}

/** pytest looks for its configuration upwards from the paths that it is given, as well as from the working folder. */
function configPaths(options: string): string[] {
  const folders = new Set([""]);
  for (const word of options.split(/\r?\n/)) {
    if (word.startsWith("-") || word === "") continue;
    const path = `${word.split("::")[0]}/`;
    const ends = [...path.matchAll(/(?<!\.py)[\\/]/g)].slice(0, MAX_FOLDERS);
    for (const { index } of ends) folders.add(path.slice(0, index + 1));
  }
  const named = [...options.matchAll(CONFIG_OPTION)].map(([, path]) => path.replace(/^["']|["']?\r?$/g, ""));
  return [...named, ...[...folders].flatMap((folder) => CONFIG_FILES.map((name) => folder + name))];
}
