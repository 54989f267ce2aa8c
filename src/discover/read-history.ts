// Finds the clients' transcripts, and reads each shell call in them once.
import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { AGENTS } from "../agents/mod.ts";
import { codeOf } from "../text/message-of.ts";
import { ClaudeTranscript } from "./claude-transcript.ts";
import { CodexTranscript } from "./codex-transcript.ts";
import { RepeatFinder } from "./repeats.ts";
import { type Entry, readLines, type ShellCall, type TranscriptReader } from "./transcript.ts";

/** Each client's folders of transcripts, within its own folder, and their reader. */
const CLIENTS = {
  claude: { folders: ["projects"], createReader: (folder: string) => new ClaudeTranscript(folder) },
  codex: { folders: ["sessions", "archived_sessions"], createReader: () => new CodexTranscript() },
};

export type Client = keyof typeof CLIENTS;

export interface PastCall extends ShellCall {
  agent: Client;
  /** It ran an earlier call's programs again, only to see another part of their output. */
  repeated: boolean;
  /** A number between 0 and 1 that depends only on the call. */
  hash: number;
}

export interface HistoryOptions {
  /** Only calls from this time on. */
  since: number;
  /** Only calls in this folder or below it. */
  project?: string;
  onProgress?(readBytes: number, allBytes: number): Promise<void>;
}

/** All transcripts in the user's home. */
export class History {
  readonly skipped = { damaged_lines: 0, unknown_records: 0, copied_calls: 0, unreadable_files: 0 };
  readonly places: { agent: Client; folder: string; files: { path: string; bytes: number }[] }[];
  readonly #options: HistoryOptions;
  readonly #seen = new Set<number>();
  readonly #visited = new Set<string>();

  constructor(options: HistoryOptions) {
    this.#options = options;
    this.places = (Object.keys(CLIENTS) as Client[]).flatMap((agent) =>
      CLIENTS[agent].folders.map((name) => {
        const folder = join(AGENTS[agent].userFolder(), name);
        return { agent, folder, files: this.#findFiles(folder) };
      })
    );
  }

  async forEachCall(take: (call: PastCall) => Promise<void>): Promise<void> {
    const allBytes = this.places.flatMap(({ files }) => files).reduce((sum, { bytes }) => sum + bytes, 0);
    let readBytes = 0;
    for (const { agent, folder, files } of this.places) {
      for (const { path } of files) {
        const repeats = new RepeatFinder();
        for (const { entries, bytes } of this.#readFile(path, CLIENTS[agent].createReader(folder))) {
          for (const entry of entries) {
            if (entry === "unknown") this.skipped.unknown_records++;
            else if (entry === "edit") repeats.noteEdit();
            else if (this.#isWanted(entry)) {
              const repeated = await repeats.add(entry);
              const hash = hashOf(entry.key);
              if (this.#seen.has(hash)) this.skipped.copied_calls++;
              else await take(Object.assign(entry, { agent, repeated, hash }));
              this.#seen.add(hash);
            }
          }
          readBytes += bytes;
          await this.#options.onProgress?.(readBytes, allBytes);
        }
      }
    }
  }

  #isWanted({ at, cwd }: ShellCall): boolean {
    const { since, project } = this.#options;
    return (since === 0 || at >= since) && (project === undefined || join(cwd, sep).startsWith(join(project, sep)));
  }

  *#readFile(path: string, reader: TranscriptReader): Generator<{ entries: Entry[]; bytes: number }> {
    try {
      for (const { lines, bytes } of readLines(path)) {
        yield { entries: lines.flatMap((line) => this.#readLine(line, reader)), bytes };
      }
    } catch {
      this.skipped.unreadable_files++;
    }
    yield { entries: reader.finish?.() ?? [], bytes: 0 };
  }

  #readLine(line: string | undefined, reader: TranscriptReader): Entry[] {
    // Trimming also takes off a byte-order mark.
    const json = line?.trim();
    try {
      return json === "" ? [] : reader.read(JSON.parse(json!));
    } catch {
      this.skipped.damaged_lines++;
      return [];
    }
  }

  /** The transcripts in a folder and below it, by name. One that has not changed since the time holds no wanted call. */
  #findFiles(path: string): { path: string; bytes: number }[] {
    if (path.endsWith(".jsonl.zst")) this.skipped.unreadable_files++;
    const stats = this.#attempt(() => statSync(path, { bigint: true }));
    if (!stats?.isDirectory()) {
      const isWanted = stats?.isFile() && path.endsWith(".jsonl") && stats.mtimeMs >= this.#options.since;
      return isWanted ? [{ path, bytes: Number(stats!.size) }] : [];
    }
    // Links may lead to a folder twice, or in a circle.
    const identity = `${stats.dev} ${stats.ino}`;
    if (this.#visited.has(identity)) return [];
    this.#visited.add(identity);
    return (this.#attempt(() => readdirSync(path)) ?? []).sort().flatMap((name) => this.#findFiles(join(path, name)));
  }

  /** What is missing is no fault, since a client removes old transcripts at any time. */
  #attempt<T>(look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      if (codeOf(error) !== "ENOENT") this.skipped.unreadable_files++;
    }
  }
}

/** 52 bits of two multiplicative hashes, as a fraction above 0. Two of a million calls are most unlikely to share one. */
function hashOf(key: string): number {
  let high = 0x811c9dc5;
  let low = 0x9e3779b1;
  for (let index = 0; index < key.length; index++) {
    high = Math.imul(high ^ (high >>> 15) ^ key.charCodeAt(index), 0x85ebca6b);
    low = Math.imul(low ^ (low >>> 13) ^ key.charCodeAt(index), 0xc2b2ae35);
  }
  high = Math.imul(high ^ (high >>> 16), 0x7feb352d);
  return ((high >>> 0) + ((low >>> 12) + 0.5) / 2 ** 20) / 2 ** 32;
}
