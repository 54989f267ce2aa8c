// SARIF, the JSON format for the findings of static analysis.
import type { Diagnostic, Host, Line, Place, Reader, Report } from "../types.ts";

/** A larger document is left to the JSON stage, since its lines could no longer be claimed. */
const MAX_CHARS = 4 << 20;

interface Message {
  text?: string;
  id?: string;
  arguments?: string[];
}

interface Location {
  physicalLocation?: {
    artifactLocation?: { uri?: string; index?: number };
    region?: { startLine?: number; startColumn?: number };
  };
  message?: Message;
}

interface Result {
  ruleId?: string;
  ruleIndex?: number;
  kind?: string;
  level?: string;
  message: Message;
  locations?: Location[];
  relatedLocations?: Location[];
  codeFlows?: { threadFlows: { locations: { location?: Location }[] }[] }[];
  fixes?: { description?: Message }[];
  suppressions?: unknown[];
}

interface Rule {
  id: string;
  defaultConfiguration?: { level?: string };
  messageStrings?: Record<string, Message>;
}

interface Run {
  tool: { driver: { name: string; rules?: Rule[] } };
  artifacts?: { location?: { uri?: string } }[];
  results: Result[];
  invocations?: { toolExecutionNotifications?: Result[]; toolConfigurationNotifications?: Result[] }[];
}

export function createReader(host: Host): Reader {
  return new SarifReader(host);
}

/** The version may stand anywhere in a document, so it looks back for the start, and claims it only once it is whole. */
class SarifReader implements Reader {
  readonly #host: Host;
  #lines: Line[] = [];
  #chars = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): Reader["state"] {
    return this.#lines.length > 0 ? "record" : "idle";
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#lines.length === 0 && !text.startsWith("{")) {
      this.#lines = /^\s{1,4}"(?:\$schema|version)"/.test(text) ? this.#opening() : [];
      if (this.#lines.length === 0) return false;
    }
    this.#lines.push(line);
    this.#chars += text.length;
    if (/^\s/.test(text) && this.#chars < MAX_CHARS) return false;
    const lines = this.#lines;
    this.#lines = [];
    this.#chars = 0;
    const reports = readSarif(lines.map(({ text }) => text).join("\n"));
    if (reports.length > 0) { for (const each of lines) this.#host.claim(each); }
    for (const report of reports) this.#host.report(report);
    return false;
  }

  finish(): void {}

  #opening(): Line[] {
    const lines: Line[] = [];
    for (const line of this.#host.before()) {
      lines.push(line);
      if (!/^\s/.test(line.text)) return line.text === "{" ? lines.reverse() : [];
    }
    return [];
  }
}

/** A report for each run. A text that is not SARIF as the standard has it gives none, and so is printed. */
function readSarif(text: string): Report[] {
  try {
    const { version, runs }: { version: string; runs: Run[] } = JSON.parse(text);
    return version === "2.1.0" ? runs.map(toReport) : [];
  } catch {
    return [];
  }
}

function toReport(run: Run): Report {
  const { name, rules = [] } = run.tool.driver;
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  const notices = (run.invocations ?? []).flatMap((invocation) => [
    ...invocation.toolExecutionNotifications ?? [],
    ...invocation.toolConfigurationNotifications ?? [],
  ]);
  const diagnostics = run.results.concat(notices)
    .filter(({ kind }) => kind !== "pass" && kind !== "notApplicable")
    .map((result) => toDiagnostic(result, rules[result.ruleIndex ?? -1] ?? byId.get(result.ruleId ?? ""), run));
  return { tool: `sarif_${name.toLowerCase().replace(/\W+/g, "_")}`, diagnostics };
}

function toDiagnostic(result: Result, rule: Rule | undefined, run: Run): Diagnostic {
  const { ruleId = rule?.id, level = rule?.defaultConfiguration?.level ?? "warning", locations = [] } = result;
  const { id = "", text = rule?.messageStrings?.[id]?.text, arguments: values } = result.message;
  const [message, ...details] = text!.replace(/\{(\d+)\}/g, (mark, index) => values?.[index] ?? mark).split("\n");
  const steps = result.codeFlows?.[0]?.threadFlows[0]?.locations.flatMap(({ location }) => location ?? []) ?? [];
  for (const location of [...locations.slice(1), ...result.relatedLocations ?? [], ...steps]) {
    const { file, line } = placeOf(location, run);
    details.push([file, line, location.message?.text && ` ${location.message.text}`].filter(Boolean).join(":"));
  }
  for (const { description } of result.fixes ?? []) if (description?.text) details.push(`fix: ${description.text}`);
  const isSuppressed = Boolean(result.suppressions?.length);
  if (isSuppressed) details.push("suppressed");
  const severity = !isSuppressed && (level === "error" || level === "warning") ? level : "note";
  return { severity, ...placeOf(locations[0], run), code: ruleId?.trim(), message, details };
}

function placeOf(location: Location | undefined, { artifacts }: Run): Place {
  const { artifactLocation: artifact, region } = location?.physicalLocation ?? {};
  const uri = artifact?.uri ?? artifacts?.[artifact?.index ?? -1]?.location?.uri;
  return {
    file: uri ? decodeURI(uri.replace(/^file:(?:\/\/)?/, "")) : undefined,
    line: Number(region?.startLine) || undefined,
    column: Number(region?.startColumn) || undefined,
  };
}
