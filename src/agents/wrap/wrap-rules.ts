import { INTERACTIVE_LINES } from "../../shell/interactive.ts";
import { LAUNCHERS } from "../../shell/launchers.ts";
import { programName } from "../../shell/launchers.ts";
import { configuredCommands, devCommands, type WrapConfig } from "./dev-commands.ts";

/**
 * What agents' shells and hooks wrap, as patterns that both can test. A command's head is its `commandLine` without
 * the options: that of `npm -s run test` is `npm: run test `.
 */
export interface WrapRules {
  /** Every name that a wrapped command can start with. */
  programs: string[];
  /** The heads of dev-loop commands. */
  wanted: string[];
  /** Command lines that are never wrapped. */
  refused: readonly string[];
  /** Heads after which another command starts, and after which one may. */
  launchers: string[];
  maybeLaunchers: string[];
  /** `program:option` for the options that take a separate value, and those that count as a word of the head. */
  valued: string[];
  telling: string[];
  /** Heads after which a task is named, and the tasks that are no part of the dev loop. */
  beforeTask: string[];
  refusedTasks: string[];
}

/** The arguments after so many are files, and no part of the head. Each costs a shell a third of a millisecond. */
export const HEAD_ARGUMENTS = 64;

const words = (text: string) => text.split(" ");

const TASK_RUNNERS = words("make gmake mvn mvnw gradle gradlew ninja cmake tox nox xcodebuild");
const SCRIPT_RUNNERS = ["npm run", "npm run-script", "pnpm", "pnpm run", "yarn", "yarn run", "bun run"];

const REFUSED_TASKS = words(
  "*install* *deploy* *Deploy* *publish* *Publish* *upload* *push* release release:* release-* archive " +
    "*serve *server serve-* serve:* *watch* run-app *Run *boot:run *jetty:run :*:run exec:* start* *:start " +
    "dev dev-* *Dev quarkus:dev *:ui *:debug *:open debug up *-up down *-down apply plan destroy migrate* " +
    "docker* terraform* shell console logs *config help",
);

const VALUED: Record<string, string> = {
  npm: "-w --workspace --prefix -C --loglevel",
  pnpm: "-F --filter -C --dir",
  yarn: "--cwd",
  bun: "--cwd -F --filter",
  node: "-r --require --import --loader",
  cargo: "--color --config -C -Z",
  go: "-C",
  make: "-C -f --directory --file",
  ninja: "-C -f",
  ruff: "--config",
  mvn: "-f -pl -P -s -T",
  mvnw: "-f -pl -P -s -T",
  gradle: "-p -x --tests",
  gradlew: "-p -x --tests",
};

/**
 * The rules for the adapters' commands, with what `[command.<name>] wrap` adds and takes away. To judge one `script`,
 * those for the programs that it names are enough, and far quicker to make.
 */
export function wrapRules(config: WrapConfig, script?: string): WrapRules {
  const matters = (command: string) => script?.includes(command.split(" ", 1)[0].split("/").at(-1)!) ?? true;
  const declared = devCommands(config);
  const all = declared.filter(matters);
  const scripts = declared.filter((command) => command.startsWith("npm run ")).map((command) => words(command)[2]);
  const runners = SCRIPT_RUNNERS.filter(matters);
  const launchers = LAUNCHERS.filter(({ bare, words }) => !bare && matters(words[0]));
  const launched = launchers.map(({ words }) => words.join(" "));
  const unique = (list: string[]) => [...new Set(list)];
  return {
    programs: unique([...all, ...launched, ...runners].map((command) => words(command)[0])),
    wanted: unique([
      ...all.flatMap(wantedHeads),
      ...runners.map(head).flatMap((runner) =>
        scripts.flatMap((name) => [..." :-_"].map((end) => `${runner}${name}${end}*`))
      ),
    ]),
    refused: [
      ...INTERACTIVE_LINES,
      ...["--help", "--version", "--mcp", "--lsp", "CARTOON_NO_*"].map((word) => `* ${word} *`),
      ...words("make gmake gradle gradlew ninja").map((runner) => `${runner}:* run *`),
      // The preprocessor's output is source.
      ...words("gcc g++ cc c++ clang clang++").map((compiler) => `${compiler}:* -E *`),
      ...configuredCommands(config, false).map((command) => `${head(command)}*`),
    ],
    launchers: launchers.map(({ operands = 0 }, at) => head(launched[at]) + "* ".repeat(operands)),
    maybeLaunchers: ["pnpm", "yarn", "yarn run", "bun", "bun run"].map(head),
    valued: [
      ...launchers.flatMap(({ words: [program], valued = [] }) => valued.map((option) => `${program}:${option}`)),
      ...Object.entries(VALUED).filter(([program]) => matters(program)).flatMap(([program, options]) =>
        words(options).map((option) => `${program}:${option}`)
      ),
    ],
    telling: unique(
      [...all, ...launched].map(words).flatMap(([program, ...rest]) =>
        rest.filter((word) => word.startsWith("-")).map((option) => `${programName(program)}:${option}`)
      ),
    ),
    beforeTask: [...TASK_RUNNERS.map((runner) => `${runner}: *`), ...runners.map(head)],
    refusedTasks: REFUSED_TASKS,
  };
}

function head(command: string): string {
  const [program, ...rest] = words(command);
  return `${[`${programName(program)}:`, ...rest].join(" ")} `;
}

/** A task counts wherever it stands among the others, and Gradle's also in a subproject or a variant. */
function wantedHeads(command: string): string[] {
  const [program, ...rest] = words(command);
  const task = rest.at(-1);
  if (task === undefined || !/^(?:mvn|gradle)w?$/.test(program)) return [`${head(command)}*`];
  if (program.startsWith("mvn")) return [`${program}:* ${task} *`];
  return [` ${task}`, `:${task}`, task[0].toUpperCase() + task.slice(1)].map((form) => `${program}:*${form}*`);
}
