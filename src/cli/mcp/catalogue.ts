import type { McpClient } from "../../mcp/client.ts";
import { asWord } from "../../mcp/plain-text.ts";
import type { Flags } from "../parse-flags.ts";
import type { Display, Listing } from "./display.ts";
import { type Survey, survey, SURVEY_SECONDS } from "./survey.ts";
import { withClient } from "./with-client.ts";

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
  data?(item: T, display: Display): unknown;
}

/** Prints the items of the server that the operand names, or of all servers. */
export function showCatalogue<T>(flags: Flags, kind: Kind<T>): Promise<number> {
  const [named] = flags.operands;
  return withClient(flags, async (client, display) => {
    const found = await survey(client, named, (server) => kind.ask(client, server));
    return display.list(catalogue(found, kind, display), found);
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
  return sentence.length > 160 ? `${sentence.slice(0, sentence.lastIndexOf(" ", 160))}…` : sentence;
}

export function described(text: string, description: string | undefined): string {
  return description ? `${text} ${summaryOf(description)}` : text;
}
