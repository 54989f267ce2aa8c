// What the startup file calls. Each function gets the arguments after the agent's name.
import { fstatSync } from "node:fs";
import type { AgentName } from "../agents/mod.ts";
import { agentLine, isLeftAlone, wiredOverrides } from "../agents/shell/agent-line.ts";
import { configuredJunit } from "../config/resolve-settings.ts";
import type { Ending } from "../lines/types.ts";
import { inheritedDescriptors } from "../run/descriptors.ts";
import { planSession, type SessionRequest } from "../session/plan-session.ts";
import type { Closing } from "../session/session.ts";
import { dialectOf } from "../shell/shells.ts";
import { isOpen, OWN_SINK } from "./output.ts";

type Route = (agent: AgentName | undefined, args: string[]) => Promise<Ending>;

export const ROUTES: Record<string, Route> = { line, swap, read, run, cut };

function request(agent: AgentName | undefined, command: SessionRequest["command"]): SessionRequest {
  return { entrance: "run", agent, command, overrides: wiredOverrides(agent) };
}

async function runBare(argv: readonly string[], descriptors: number[]): Promise<Ending> {
  const { exit, signal } = await (await import("../run/run-command.ts")).runCommand(argv, { descriptors });
  return { exit, signal };
}

/** Runs a shell in the place of the one that has handed over its arguments. */
async function line(agent: AgentName | undefined, argv: string[]): Promise<Ending> {
  const descriptors = inheritedDescriptors();
  const scriptAt = argv.indexOf("-c") + 1;
  // The line has to run, also where it cannot be understood.
  const found = await agentLine(argv[scriptAt]).catch(() => undefined);
  const options = found && await planSession(request(agent, found.line)).catch(() => undefined);
  if (!options || isLeftAlone(options)) return runBare(argv, descriptors);
  const shell = { dialect: dialectOf(argv[0]), argv: (line: string) => argv.with(scriptAt, found.scriptWith(line)) };
  const { wrap } = await import("./wrap.ts");
  return wrap(found.line, { agent, overrides: wiredOverrides(agent), shell, plan: options });
}

/** Replaces the output file of a line that has ended. */
async function swap(agent: AgentName | undefined, [script, status, procPath]: string[]): Promise<Ending> {
  const options = await planSession(request(agent, (await agentLine(script)).line));
  if (isLeftAlone(options)) return { exit: 0 };
  const { swapOutput } = await import("../agents/shell/swap-output.ts");
  const { reduceFinishedRun } = await import("../session/session.ts");
  // The output file was made when the line began.
  const named = configuredJunit(options.config, options.command);
  const junit = named && { ...named, since: fstatSync(1).birthtimeMs };
  const sideFiles: Pick<Closing, "complete" | "userFiles"> | undefined = junit && {
    userFiles: true,
    complete: async (reports, notices) =>
      (await import("../run/side-files/complete-reports.ts")).completeReports(reports, { junit }, notices),
  };
  await swapOutput(
    procPath || undefined,
    (output, isStillWhole) => reduceFinishedRun(options, output, { exit: Number(status) }, isStillWhole, sideFiles),
  );
  return { exit: 0 };
}

/** Prints what the output of a search comes to, which arrives on stdin. */
async function read(agent: AgentName | undefined, [script]: string[]): Promise<Ending> {
  const { readLog } = await import("../run/read-chunk.ts");
  const { TimedSession } = await import("./timed-session.ts");
  const options = await planSession(request(agent, (await agentLine(script)).line));
  const session = new TimedSession({ ...options, live: isLeftAlone(options) }, OWN_SINK);
  await readLog(0, true, (bytes) => session.write("stdout", bytes).then(() => isOpen("stdout")));
  await session.finish({ ending: {} });
  return { exit: 0 };
}

/** The shell functions of version 0.1 call this for a program, until their file has been written again. */
async function run(agent: AgentName | undefined, argv: string[]): Promise<Ending> {
  return (await import("./wrap.ts")).wrap(argv, { agent, overrides: wiredOverrides(agent) });
}

/** They call this in place of `tail` and `head`. */
function cut(_: AgentName | undefined, [, program, lines]: string[]): Promise<Ending> {
  return runBare([program, "-n", lines], []);
}
