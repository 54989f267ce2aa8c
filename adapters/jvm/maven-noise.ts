import { anyOf } from "../../src/text/any-of.ts";

const INFO = [
  /Scanning for projects\.\.\.$|Reactor (?:Build Order|Summary)|(?:Total time|Finished at|Final Memory): /,
  /-{4,}$|-+< \S+ >-+$|-+\[ \S+ \]-+$|(?:---|>>>|<<<) \S+ .*@ \S+ (?:---|>>>|<<<)$| {2}from \S*pom\.xml$/,
  /Building (?:(?:jar|war|tar|zip) ?: |.*\S \d[\w.+-]*(?: +\[\d+\/\d+\])?$)|\S.{0,100}  \[[a-z-]+\]$/,
  /.{1,200}? SUCCESS \[[^\]]+\]$|Using the MultiThreadedBuilder /,
  /Deleting \S|Copying \d+ resources?|skip non existing resourceDirectory |Using '[\w-]+' encoding to copy /,
  /Compiling \d+ source files? |Recompiling the module |Changes detected - recompiling |Nothing to compile|No sources to compile/,
  /\d+ (?:error|warning)s? ?$|\S+\.java: Recompile with -Xlint|Installing \S+ to \S+$|argLine set to /,
  /Rule \d+: \S+ passed$|Execut(?:ing|ed) tasks$|Loading execution data file |Analyzed bundle '|Writing manifest: /,
  /\S+\.java: .* (?:overrides? a deprecated API|unchecked or unsafe operations)\.$/,
  /Some messages have been simplified; recompile with -Xdiags/,
  /Checking (?:compile|runtime|test) classpath$|Ignoring POM project!$/,
  /Inspecting build with total of \d+ modules|Installing (?:Central Publishing|Nexus Staging) features/,
  / {2}\.\.\. total of \d+ executions of maven-deploy-plugin replaced /,
  / T E S T S$|Using (?:auto detected|configured) provider |(?:Sure|Fail)[a-z]+ report directory: /,
];

const ERROR = [
  /COMPILATION (?:ERROR|WARNING) ?: ?$|(?:-> )?\[Help \d+\]/,
  /To see the full stack trace of the errors|Re-run Maven using the '?-X|For more information about the errors/,
  /After correcting the problems, you can resume| {2}mvn <\w+> -r/,
  /(?:See|Please refer to) (?:dump files |\S.* for the individual test results)/,
  /It is highly recommended to fix these problems |For this reason, future Maven versions might no longer /,
  // A crashed fork's command line tells something only where it has options for the JVM.
  /Command was \S+ -c cd \S+ && \S+ '?-jar/,
];

const DOWNLOAD =
  /^(?:Download(?:ing|ed)(?: from \S+)?: (?:https?|file):\/|Progress \(\d+\): (?:\S+ \()?[\d./]+ [kM]?B)/;
const UNLEVELLED =
  /^(?:-{55}| T E S T S|(?:See|Please refer to) (?:dump files .*|\S.* for the individual test results\.))$/;

const atStart = (patterns: RegExp[]) => new RegExp(`^(?:${anyOf(...patterns).source})`);
const BY_LEVEL: Record<string, RegExp> = { INFO: atStart(INFO), WARNING: atStart(ERROR), ERROR: atStart(ERROR) };

/** Whether a line, split into Maven's level and the rest, is routine progress or stock advice. */
export function isMavenNoise(level: string | undefined, text: string): boolean {
  return text.trim() === "" || isDownload(text) || (level ? BY_LEVEL[level] : UNLEVELLED).test(text);
}

export function isDownload(text: string): boolean {
  return DOWNLOAD.test(text);
}
