import { existsSync } from "node:fs";
import { TapFolder } from "../filters/tap.ts";
import { TappedRun } from "../filters/tapped-run.ts";
import type { Ending, Stream } from "../lines/types.ts";
import { runCommand } from "../run/run-command.ts";
import { planSession, type SessionRequest } from "../session/plan-session.ts";
import type { Closing, SessionOptions, Sink } from "../session/session.ts";
import { type FilteredPipeline, findFiltered, tapLine } from "../shell/filtered.ts";
import { OWN_STREAMS, type Shell } from "../shell/shells.ts";
import { statusOf } from "./exit.ts";
import { isOpen, notice, print } from "./output.ts";
import { TimedSession } from "./timed-session.ts";

type Request = Omit<SessionRequest, "command">;

/** However much has been printed for a line, its next part gets this much room. */
const LEAST_ROOM_CHARS = 1500;

/**
 * Runs a line with cartoon between each program and its filters, so that it sees the whole runs. Undefined where the
 * line has no such pipeline or no pipes can be made, and then nothing has run.
 */
export async function runTapped(
  line: string,
  shell: Shell,
  descriptors: number[],
  request: Request,
): Promise<Ending | undefined> {
  const { dialect } = shell;
  const pipelines = dialect && existsSync("/dev/fd/1") ? await findFiltered(line, dialect).catch(() => []) : [];
  const folder = pipelines.length > 0 ? tryFolder() : undefined;
  if (!dialect || !folder) return undefined;
  try {
    const output = new TappedOutput(line, pipelines, folder, request);
    const argv = shell.argv(tapLine(line, pipelines, dialect, folder.paths, output.mark));
    const consume = (stream: Stream, bytes: Buffer) => output.write(stream, bytes).then(() => isOpen(stream));
    const { exit, signal } = await runCommand(argv, { descriptors, consume, logs: OWN_STREAMS });
    const ending = { signal, exit: statusOf({ exit, signal }) };
    await output.finish(ending);
    return ending;
  } finally {
    folder.remove();
  }
}

function tryFolder(): TapFolder | undefined {
  try {
    return new TapFolder();
  } catch {
    return undefined;
  }
}

/** The output of a tapped line. The marks in it divide it into parts, each of which is judged by its own plan. */
class TappedOutput {
  readonly mark = `cartoon-${crypto.randomUUID()}`;
  readonly #opening = Buffer.from(`\0${this.mark} `);
  readonly #line: string;
  readonly #pipelines: readonly FilteredPipeline[];
  readonly #folder: TapFolder;
  readonly #request: Request;
  /** The start of a mark whose rest has not been read. */
  #pending: Buffer = Buffer.alloc(0);
  /** The pipeline that is running or ran last, and its run until that ends. */
  #pipeline: FilteredPipeline | undefined;
  #run: TappedRun | undefined;
  #part: TimedSession | undefined;
  #cwd: string | undefined;
  #printedChars = 0;
  #turn: Promise<void> = Promise.resolve();
  readonly #sink: Sink = {
    write: (stream, bytes) => {
      this.#printedChars += bytes.length;
      return print(bytes, stream);
    },
    notice,
  };

  constructor(line: string, pipelines: readonly FilteredPipeline[], folder: TapFolder, request: Request) {
    this.#line = line;
    this.#pipelines = pipelines;
    this.#folder = folder;
    this.#request = request;
  }

  /** The two streams take turns. */
  write(stream: Stream, bytes: Buffer): Promise<void> {
    this.#turn = this.#turn.then(() => stream === "stdout" ? this.#readMarks(bytes) : this.#pass(stream, bytes));
    return this.#turn;
  }

  async finish(ending: Ending): Promise<void> {
    await this.#turn;
    await this.#pass("stdout", this.#pending);
    if (this.#run) await this.#close(undefined);
    else await this.#endPart(ending);
  }

  async #readMarks(chunk: Buffer): Promise<void> {
    let bytes = this.#pending.length > 0 ? Buffer.concat([this.#pending, chunk]) : chunk;
    for (let start, end; (start = bytes.indexOf(this.#opening)) >= 0 && (end = bytes.indexOf(0, start + 1)) >= 0;) {
      await this.#pass("stdout", bytes.subarray(0, start));
      const [event, index, ...words] = bytes.toString("utf8", start + this.#opening.length, end).split(" ");
      if (event === "open") await this.#open(this.#pipelines[Number(index)], words.join(" "));
      else await this.#close(words[0] ? Number(words[0]) : undefined);
      bytes = bytes.subarray(end + 1);
    }
    const rest = bytes.subarray(Math.max(0, bytes.lastIndexOf(0)));
    const length = Math.min(rest.length, this.#opening.length);
    this.#pending = rest.compare(this.#opening, 0, length, 0, length) === 0 ? rest : Buffer.alloc(0);
    await this.#pass("stdout", bytes.subarray(0, bytes.length - this.#pending.length));
  }

  async #open(pipeline: FilteredPipeline, cwd: string): Promise<void> {
    // `set -e` in a subshell leaves a pipeline without its closing mark.
    if (this.#run) await this.#close(undefined);
    await this.#endPart({});
    if (this.#pipeline) this.#folder.renew();
    this.#pipeline = pipeline;
    this.#cwd = cwd;
    this.#run = new TappedRun(pipeline, this.#folder.paths, await this.#plan(pipeline.producer), this.#sink);
  }

  async #close(status: number | undefined): Promise<void> {
    const run = this.#run;
    await run?.stop();
    this.#run = undefined;
    await this.#endPart({ exit: status }, run && ((reports) => run.complete(reports, status)));
    await run?.print(status, /PIPESTATUS|pipefail/.test(this.#line));
  }

  /** Takes output that has passed no filter. While a pipeline runs, that is its stderr. */
  async #pass(stream: Stream, bytes: Buffer): Promise<void> {
    if (bytes.length === 0) return;
    if (!this.#part) {
      const options = await (this.#run ? this.#plan(this.#pipeline!.producer) : this.#plan(this.#line, this.#isAhead));
      this.#part = new TimedSession(options, this.#sink);
    }
    await this.#part.write(stream, bytes);
  }

  /** Whether the command at a position may print next, other than through a tap. */
  readonly #isAhead = (position: number): boolean => {
    const isTapped = this.#pipelines.some(({ node }) => position >= node.pos && position < node.end);
    return !isTapped && (!this.#pipeline || this.#pipeline.repeated || position >= this.#pipeline.node.end);
  };

  async #endPart(ending: Ending, complete?: Closing["complete"]): Promise<void> {
    await this.#part?.finish({ ending, complete });
    this.#part = undefined;
  }

  /** All parts share the room that the agent has for one call. */
  async #plan(command: string, includes?: SessionRequest["includes"]): Promise<SessionOptions> {
    const options = await planSession({ ...this.#request, command, includes, cwd: this.#cwd });
    const left = (room?: number) => room && Math.max(room - this.#printedChars, LEAST_ROOM_CHARS);
    const { maxChars, maxCharsOnFailure } = options.settings;
    const settings = { ...options.settings, maxChars: left(maxChars), maxCharsOnFailure: left(maxCharsOnFailure) };
    return { ...options, settings };
  }
}
