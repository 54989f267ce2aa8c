import { roomFor } from "../../agents/mod.ts";
import { loadConfig } from "../../config/load-config.ts";
import type { Config } from "../../config/settings.ts";
import { asLine, asWord } from "../../mcp/names.ts";
import type { OutputFormat } from "../../mcp/results/parts.ts";
import type { Rendered } from "../../mcp/results/render.ts";
import type { Secrets } from "../../mcp/secrets.ts";
import type { Arguments } from "../../mcp/types.ts";
import { plural } from "../../text/plural.ts";
import { printable } from "../../text/printable.ts";
import { notice, print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";

const FORMATS = ["raw", "json", "compact", "toon"] as const;
const AGENT_FORMATS = new Map<string | undefined, OutputFormat>([["claude", "toon"], ["openai", "json"], [
  "script",
  "json",
]]);

/** What the servers answered. */
export interface Survey<T> {
  answers: { server: string; items: T[] }[];
  /** One line for each server that did not. */
  failures: { server: string; error: string }[];
}

/** A list, in each format. */
export interface Listing {
  lines(): string[];
  names(): string[];
  data(): unknown;
  /** What `--head` took from it: `3 tools`. */
  omitted?: string;
  /** Lines that follow it, but are no part of its data. */
  remarks?: string[];
  /** It stops where the agent would cut it, as results do. */
  capped?: boolean;
}

/** The output flags of one command. */
export class Display {
  readonly config: Config;
  readonly format: OutputFormat;
  readonly head: number | undefined;
  readonly isJson: boolean;
  secrets: (args?: Arguments) => Secrets = () => new Map();
  readonly #maxChars: number | undefined;

  static async open(flags: Flags): Promise<Display> {
    const config = await loadConfig(process.cwd());
    for (const warning of config.warnings) await notice(warning);
    return new Display(flags, config);
  }

  private constructor(flags: Flags, config: Config) {
    const byAgent = AGENT_FORMATS.get(process.env.MCPTOON_AGENT_TYPE?.toLowerCase());
    this.config = config;
    this.format = flags.has("envelope") ? "raw" : FORMATS.find((format) => flags.has(format)) ?? byAgent ?? "auto";
    // In mcptoon, 0 stands for a flag that was not given.
    this.head = flags.integer("head") || undefined;
    const whole = this.format === "json" || this.format === "raw";
    this.isJson = this.format === "json" || flags.has("envelope");
    this.#maxChars = flags.integer("max-chars") || (whole || flags.has("full") ? Infinity : undefined);
  }

  /** Where a result stops: at what the agent is shown. Without an archive to point to, only where that was asked for. */
  limit(archived: boolean, failed = false): number {
    return this.#maxChars ?? (archived ? Math.floor(roomFor(undefined, failed)) : Infinity);
  }

  /** The first items of a list under `--head`, and the count of the others. */
  first<T>(items: T[], noun: string): { shown: T[]; omitted?: string } {
    const gone = items.length - (this.head ?? Infinity);
    return { shown: items.slice(0, this.head), omitted: gone > 0 ? plural(gone, noun) : undefined };
  }

  /** Prints a list, with a line for each server that failed. Resolves to the exit status. */
  async list(listing: Listing, { answers, failures }: Partial<Survey<unknown>> = {}): Promise<number> {
    const rendered = await this.#render(listing);
    // JSON and TOON escape only some of what a terminal acts on.
    const text = printable(rendered.text);
    if (text.length <= this.limit(Boolean(listing.capped))) await print(text && `${text}\n`);
    else await (await import("./show-result.ts")).showLongList(this, { ...rendered, text });
    const errors = (failures ?? []).map(({ server, error }) => `${server}: ${error}`);
    const remarks = [...listing.remarks ?? [], ...errors].map((line) => `${asLine(line)}\n`);
    if (listing.omitted) remarks.push(`omitted: ${listing.omitted}\n`);
    await print(remarks.join(""), this.format === "auto" ? "stdout" : "stderr");
    return Number(answers?.length === 0);
  }

  async #render(listing: Listing): Promise<Rendered> {
    const { format } = this;
    if (format === "auto") return { text: listing.lines().map(asLine).join("\n"), omitted: [] };
    if (format === "compact") return { text: listing.names().map(asWord).join(" "), omitted: [] };
    const text = JSON.stringify(listing.data());
    if (format !== "toon") return { text, omitted: [] };
    return (await import("../../mcp/results/render.ts")).render([{ text }], { format });
  }
}
