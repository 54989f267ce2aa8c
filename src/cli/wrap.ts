import type { AgentName } from "../agents/mod.ts";
import { configuredJunit } from "../config/resolve-settings.ts";
import type { Ending, Stream } from "../lines/types.ts";
import { inheritedDescriptors } from "../run/descriptors.ts";
import { type Consume, type Outcome, runCommand, type RunOptions } from "../run/run-command.ts";
import { type Injection, injectSideFile } from "../run/side-files/inject-side-file.ts";
import { StartError } from "../run/start-command.ts";
import { HoldTimers } from "../session/hold-timers.ts";
import { planSession } from "../session/plan-session.ts";
import { type Closing, Session, type SessionOptions } from "../session/session.ts";
import { OWN_STREAMS, type Shell, userShell } from "../shell/shells.ts";
import { messageOf } from "../text/message-of.ts";
import type { DisplayOptions } from "./display-options.ts";
import { statusOf } from "./exit.ts";
import { isOpen, notice, outputFailure, OWN_SINK, print, showStatus } from "./output.ts";

export interface WrapOptions extends DisplayOptions {
  fast?: boolean;
  agent?: AgentName;
  /** The agent's own shell, which has handed its line over. */
  shell?: Shell;
  /** The plan for this command, agent and overrides, where the caller has made it already. */
  plan?: SessionOptions;
}

/** Runs an argument list or a shell string, prints what its output comes to, and resolves to how it ended. */
export async function wrap(command: string | readonly string[], options: WrapOptions = {}): Promise<Ending> {
  const descriptors = inheritedDescriptors();
  const { tags, overrides, agent } = options;
  const plan = options.plan ?? await planSession({ entrance: "run", command, tags, overrides, agent });
  const shell = options.shell ?? userShell();
  if (typeof command === "string" && command.includes("|") && showsByDefault(options, plan)) {
    const ending = await (await import("./run-tapped.ts")).runTapped(command, shell, descriptors, {
      entrance: "run",
      tags,
      overrides,
      agent,
    });
    if (ending) return ending;
  }
  const live = options.raw || plan.command.interactive;
  const session = new Session({ ...plan, live }, OWN_SINK);
  const named = options.junit === undefined ? configuredJunit(plan.config, plan.command) : { path: options.junit };
  const junit = named && { ...named, since: Date.now() };

  const typed = typeof command === "string" ? shell.argv(command) : command;
  const injection = live || junit ? undefined : injectSideFile(typed);
  const timers = new HoldTimers(session, {
    progress: (seconds) => showProgress(session, seconds),
    hint: () => plan.settings.maxTokens === undefined && hint(session),
  });
  async function consume(stream: Stream, bytes: Buffer): Promise<boolean> {
    if (bytes.length > 0) {
      timers.noteOutput();
      await session.write(stream, bytes);
    }
    return isOpen(stream);
  }

  // A watch mode or a debugger on a terminal gets the terminal itself.
  const captured = !plan.command.interactive || !(await import("node:tty")).isatty(1);
  const run = (argv: readonly string[], take: Consume) =>
    runFiltered(argv, injection, {
      descriptors,
      consume: captured ? take : undefined,
      logs: options.shell ? OWN_STREAMS : session.recorder.run?.logs,
    });
  const closing: Closing = { ending: {}, notices: [], userFiles: junit !== undefined };
  try {
    const argv = injection?.argv ?? typed;
    const { interrupted, ...ending } = options.fast
      ? await (await import("./run-fast.ts")).runFast(argv, run, consume, closing)
      : await run(argv, consume);
    closing.ending = { ...ending, exit: statusOf(ending) };
    const cause = ending.signal ?? (ending.exit ? interrupted : undefined);
    if (cause && cause !== "SIGPIPE" && !options.raw && !options.shell) {
      closing.notices!.push(`the run was cut short by ${cause}`);
    }
  } catch (error) {
    closing.ending = { exit: error instanceof StartError ? error.exit : 126 };
    closing.notices!.push(messageOf(error));
  }
  timers.stop();

  if (injection || junit) {
    closing.complete = async (reports, notices) =>
      (await import("../run/side-files/complete-reports.ts")).completeReports(reports, { injection, junit }, notices);
  }
  await session.finish(closing);
  await print("");
  injection?.remove();
  if (!outputFailure()) return closing.ending;
  await notice(`cannot write the output: ${messageOf(outputFailure())}`);
  return closing.ending.exit ? closing.ending : { exit: 1 };
}

/** A flag that asks for one piece of output, in one form, leaves the line's filters as they are. */
function showsByDefault(
  { raw, junit, fast, overrides }: WrapOptions,
  { command, config, settings }: SessionOptions,
): boolean {
  const isAsked = raw || junit !== undefined || fast || overrides?.maxTokens !== undefined;
  return !isAsked && settings.format === "auto" && !command.interactive && !configuredJunit(config, command);
}

/** Runs a command with its side file's traces taken out of the output. */
async function runFiltered(
  argv: readonly string[],
  injection: Injection | undefined,
  options: RunOptions,
): Promise<Outcome> {
  if (!injection?.trace) return runCommand(argv, options);
  const { TraceFilter } = await import("../run/side-files/trace-filter.ts");
  const filter = new TraceFilter(injection.trace, injection.marker, options.consume!);
  const outcome = await runCommand(argv, { ...options, consume: (stream, bytes) => filter.write(stream, bytes) });
  await filter.flush();
  return outcome;
}

async function showProgress({ recorder }: Session, seconds: number): Promise<void> {
  if ((await import("node:tty")).isatty(2)) await showStatus(`cartoon: ${recorder.lines} lines in ${seconds}s`);
}

function hint({ recorder }: Session): void {
  if (recorder.pointer) notice(`still running; see the output so far with: ${recorder.pointer}`);
}
