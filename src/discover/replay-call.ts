// What wiring would have made of a recorded call.
import { ADAPTERS } from "../../adapters/mod.ts";
import { readSavedOutput } from "../agents/hooks/payload.ts";
import { isLeftAlone, wiredOverrides } from "../agents/shell/agent-line.ts";
import { SMALL_BYTES, SMALL_SEARCH_BYTES } from "../agents/shell/startup-script.ts";
import { loadConfig } from "../config/load-config.ts";
import { resolveSettings, sectionName } from "../config/resolve-settings.ts";
import type { Config } from "../config/settings.ts";
import { mayReplaceLines } from "../filters/judge.ts";
import { passesUnread } from "../pipeline/mode.ts";
import { replay, type Replayed } from "../pipeline/replay.ts";
import { loadUserAdapters } from "../route/user/find.ts";
import { findFiltered } from "../shell/filtered.ts";
import { argumentsTo } from "../shell/launchers.ts";
import { type Plan, planCommand, type Segment } from "../shell/plan.ts";
import { escapeAsJson } from "./codex-transcript.ts";
import type { PastCall } from "./read-history.ts";

/** A line is of the first of these kinds that it holds. */
const KINDS = ["check", "install", "script", "git", "view", "search", "other"] as const;
export type Kind = typeof KINDS[number];

const INSTALLERS =
  /^(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|conda|mamba|apt|apt-get|apk|brew|gem|bundle|composer|cargo|go)$/;
const INSTALLS = /^(?:install|i|ci|add|sync|update|upgrade|get|require)$/;
const INTERPRETERS = /^(?:python|node|tsx|ts-node|bash|sh|zsh|ruby|perl|php|bun|deno)$|\.(?:sh|py|[cm]?js|ts|rb|pl)$/;
const CHECK_NAME = /test|lint|check|build/;

/** These have an adapter, but are no tests, builds or linters. */
const OTHER_TOOLS = /^(?:curl|wget|apt|apt-get|dpkg|tofu|terraform)$/;

/** Anything else in a program's place, such as a substitution, could hold a secret. */
const PROGRAM_NAME = /^[\w.+-]{1,40}$/;

/** A longer line is mostly a file being written, and its start says enough. */
const PLANNED_CHARS = 16_000;

/** A typical footer. Under Claude Code it also names a copy of the raw log. */
const POINTER = "cartoon logs 100";
const CLAUDE_REMARKS = { raw_file: "/tmp/claude-1000/-home-user-project/cartoon-1000/100.log" };

export interface ReplayedCall {
  kind: Kind;
  program: string;
  /** The program with its script or task: `npm run e2e`. */
  section: string;
  before: string;
  after: string;
  /** The transcript holds only what a filter or the client left of the output. */
  inPart: boolean;
  /** It is a program's output in which no adapter knew a line. */
  unrecognised: boolean;
}

/** Replays calls under the user's configuration and adapters, and those of each call's project. */
export class CallReplayer {
  readonly #overrides = { claude: wiredOverrides("claude"), codex: wiredOverrides("codex") };
  readonly #configs = new Map<string, Config>();
  readonly #adapterFiles = new Map();

  async replay(call: PastCall): Promise<ReplayedCall> {
    const plan = await planCommand(call.command.slice(0, PLANNED_CHARS));
    const filtered = plan.partial ? await findFiltered(plan.text, "bash") : [];
    // Wiring too lets the output pass where it cannot be read.
    const result = await this.#reduce(call, plan).catch(() => undefined);
    const shown = Buffer.from(filtered.length > 0 ? call.shown : "");
    const keepsLines = filtered.some(({ filters }) =>
      result?.reports.length === 0 || !mayReplaceLines({ filters, shown, released: false })
    );
    const text = result?.changed && !keepsLines ? result.text : undefined;
    const { kind, words } = mainSegment(plan, Boolean(result?.reports.length));
    const program = PROGRAM_NAME.test(words[0] ?? "") ? words[0] : "(unnamed)";
    return {
      kind,
      program,
      section: words.length > 0 ? sectionName(words) : program,
      before: call.frame + call.shown,
      after: call.frame + (text === undefined ? call.shown : call.escaped ? escapeAsJson(text) : text),
      inPart: call.output !== undefined && (plan.partial || Boolean(call.incomplete)),
      unrecognised: result?.adapters.length === 0 && !plan.viewer && kind !== "git",
    };
  }

  /** Undefined where wiring would not look at the output. */
  async #reduce({ agent, output: kept, exit, cwd, cut, shown }: PastCall, plan: Plan): Promise<Replayed | undefined> {
    if (kept === undefined) return undefined;
    const output = typeof kept === "string" ? kept : readSavedOutput(kept.file).toString();
    const runsProgram = plan.segments.some(({ kind }) => kind === "program");
    if (Buffer.byteLength(output) < (runsProgram ? SMALL_BYTES : SMALL_SEARCH_BYTES)) return undefined;
    if (!this.#configs.has(cwd)) this.#configs.set(cwd, await loadConfig(cwd));
    const config = this.#configs.get(cwd)!;
    const overrides = { ...this.#overrides[agent] };
    // The limit of that time may have been lower than today's.
    if (cut && typeof kept === "string") {
      overrides.maxChars = Math.min(overrides.maxChars!, shown.length);
      overrides.maxCharsOnFailure = Math.min(overrides.maxCharsOnFailure!, shown.length);
    }
    const settings = resolveSettings(config, plan, overrides);
    if (isLeftAlone({ command: plan, config }) || passesUnread(settings, plan)) return undefined;
    const userAdapters = await loadUserAdapters(cwd, plan, [], this.#adapterFiles);
    const remarks = agent === "claude" && runsProgram ? CLAUDE_REMARKS : {};
    return replay({ plan, output, exit, root: cwd, pointer: POINTER, remarks, userAdapters }, settings);
  }
}

/** The part of a line that it is counted under. Whatever gave a report ran a check, unless it is an install. */
function mainSegment({ segments }: Plan, hasReport: boolean): { kind: Kind; words: string[] } {
  const printing = segments.filter(({ kind }) => kind !== "quiet" && kind !== "plain");
  const parts = (printing.length > 0 ? printing : segments.slice(-1))
    .map((segment) => ({ kind: kindOf(segment, hasReport), words: segment.call }));
  return parts.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))[0] ?? { kind: "other", words: [] };
}

function kindOf({ kind, call }: Segment, hasReport: boolean): Kind {
  const [program, ...args] = call;
  if (kind === "search" || kind === "listing") return "search";
  if (program === "git") return "git";
  if (kind !== "program") return kind === "view" ? "view" : "other";
  if (INSTALLERS.test(program) && args.slice(0, 2).some((arg) => INSTALLS.test(arg))) return "install";
  if (OTHER_TOOLS.test(program)) return "other";
  const isKnown = ADAPTERS.some(({ commands }) => argumentsTo(commands, call));
  if (hasReport || isKnown || CHECK_NAME.test(sectionName(call))) return "check";
  return INTERPRETERS.test(program) ? "script" : "other";
}
