import type { McpClient } from "../../mcp/client.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import { asWord } from "../../mcp/names.ts";
import type { Flags } from "../parse-flags.ts";
import type { Display, Listing, Survey } from "./display.ts";
import { withClient } from "./with-client.ts";

const SUMMARY_CHARS = 160;
const CAUSE_CHARS = 300;

/** An item of some server. */
export interface Listed<T> {
  server: string;
  item: T;
}

export function flatten<T>({ answers }: Survey<T>): Listed<T>[] {
  return answers.flatMap(({ server, items }) => items.map((item) => ({ server, item })));
}

/** One kind of item, and how it is shown. Without `line`, a server's names share one line. */
export interface Kind<T> extends Pick<Listing, "capped"> {
  noun: string;
  ask(client: McpClient, server: string): Promise<T[]>;
  name(item: T): string;
  line?(item: T): string;
  /** What to add where only one server is asked for. */
  remarks?(): string[];
  data?(item: T, display: Display): unknown;
}

/** Prints the items of the server that the operand names, or of all servers. */
export function showCatalogue<T>(flags: Flags, kind: Kind<T>): Promise<number> {
  const [named] = flags.operands;
  return withClient(flags, async (client, display) => {
    const found = await survey(client, named, (server) => kind.ask(client, server));
    return display.list({ ...catalogue(found, kind, display), remarks: named ? kind.remarks?.() : [] }, found);
  }, named === undefined ? SURVEY_SECONDS : undefined);
}

/** Items under their servers' names, each of which is said once. */
function catalogue<T>(found: Survey<T>, { noun, name, line, data, capped }: Kind<T>, display: Display): Listing {
  const { answers, failures } = found;
  const { shown, omitted } = display.first(flatten(found), noun);
  const groups = answers.map(({ server, items }) => {
    return {
      server,
      none: items.length === 0,
      items: shown.filter((own) => own.server === server).map(({ item }) => item),
    };
  }).filter(({ none, items }) => none || items.length > 0);
  return {
    omitted,
    capped,
    lines: () =>
      groups.flatMap(({ server, none, items }) => {
        if (none) return `${server}: (none)`;
        return line
          ? [`${server}:`, ...items.map(line)]
          : `${server}: ${items.map((item) => asWord(name(item))).join(" ")}`;
      }),
    names: () => shown.map(({ server, item }) => `${server}:${name(item)}`),
    data: () =>
      Object.fromEntries([
        ...groups.map(({ server, items }) => [server, items.map((item) => data?.(item, display) ?? item)]),
        ...failures.map(({ server, error }) => [server, [{ error }]]),
      ]),
  };
}

/** The first sentence of a description, for a list. */
export function summaryOf(description: string | undefined): string {
  const sentence = String(description ?? "").trim().split(/(?<=[^.\s]{3}\.)\s|\r?\n/, 1)[0];
  return sentence.length > SUMMARY_CHARS ? `${sentence.slice(0, sentence.lastIndexOf(" ", SUMMARY_CHARS))}…` : sentence;
}

/** A server's own words. As comments, none of their lines can pass for one of ours. */
export function asComments(text: string | undefined): string[] {
  return text ? String(text).trim().split(/\r?\n/).map((line) => `# ${line}`.trimEnd()) : [];
}

export function described(text: string, description: string | undefined): string {
  return description ? `${text} ${summaryOf(description)}` : text;
}

/** When all servers are asked, one that hangs holds up the others' answers. */
export const SURVEY_SECONDS = 15;

/** Asks the named server, or all of them at once. Only the named one's failure is thrown. */
export async function survey<T>(
  client: McpClient,
  named: string | undefined,
  ask: (server: string) => Promise<T[]>,
): Promise<Survey<T>> {
  const servers = named === undefined ? client.servers : [client.nameOf(named)];
  if (servers.length === 0) throw new McpError("UNKNOWN_SERVER", "no server is set up; try cartoon mcp import, or add");
  const found: Survey<T> = { answers: [], failures: [] };
  for (const [index, outcome] of (await Promise.allSettled(servers.map(ask))).entries()) {
    const server = servers[index];
    if (outcome.status === "fulfilled") found.answers.push({ server, items: outcome.value });
    else if (named !== undefined) throw outcome.reason;
    else found.failures.push({ server, error: oneLine(String(outcome.reason)) });
  }
  return found;
}

/** An error's first line, and the line of the server's stderr that most likely names the cause. */
function oneLine(error: string): string {
  const [first, ...rest] = error.split("\n").map((line) => line.trim());
  const cause = rest.findLast((line) => /error|fatal|missing|not found/i.test(line) && !line.startsWith("at "));
  return `${first} ${(cause ?? rest.at(-1) ?? "").slice(0, CAUSE_CHARS)}`.trim();
}
