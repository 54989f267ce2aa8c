import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { loadConfig } from "../../config/load-config.ts";
import { stateFolder } from "../../config/paths.ts";
import { privateFolder } from "../../store/private-files.ts";
import { messageOf } from "../../text/message-of.ts";
import type { Agent } from "../agent.ts";
import { findOtherHook } from "../hooks/other-hooks.ts";
import { type Wiring, wirings } from "../install/wire.ts";
import { AGENTS } from "../mod.ts";
import { readState } from "../settings/apply-edit.ts";
import type { Edit } from "../settings/edit.ts";
import { findSettings } from "../settings/find-settings.ts";
import { bashEnvValue, checkStartup, startupFile } from "../shell/startup-file.ts";
import { findHazards } from "./find-hazards.ts";

export interface Diagnosis {
  agents: { agent: string; scope: string; state: string }[];
  /** What keeps cartoon from working. */
  faults: string[];
  warnings: string[];
}

const SWITCHES = ["CARTOON_NO_WRAP", "CARTOON_NO_SHIM", "BUN_OPTIONS", "BUN_BE_BUN"];

const PROBE = '{"cartoon_probe":true}';
const PROBE_MS = 10_000;

/** Looks at the agents' settings, cartoon's configuration and its archive. */
export async function diagnose(): Promise<Diagnosis> {
  const config = await loadConfig(process.cwd());
  const diagnosis: Diagnosis = { agents: [], faults: [...config.warnings], warnings: findHazards() };
  const { agents, faults, warnings } = diagnosis;

  function add(row: Diagnosis["agents"][number], path: string, mend: string, fault: string | undefined): void {
    agents.push({ ...row, state: fault ? "broken" : row.state === "installed" ? "installed and runs" : row.state });
    if (fault) faults.push(`${path}: ${fault}; run \`${mend}\``);
    else if (row.state === "outdated") warnings.push(`${path} is not what this cartoon would install; run \`${mend}\``);
  }

  for (const wiring of await wirings()) {
    const { agent, scope, state, edits: [{ path }], problem, text } = wiring;
    if (problem) {
      agents.push({ agent, scope, state: "unreadable" });
      faults.push(`${path}: ${problem}`);
      continue;
    }
    const hooksSwitch = state !== "not installed" && findHooksSwitch(AGENTS[agent]);
    if (hooksSwitch) {
      agents.push({ agent, scope, state: "switched off" });
      faults.push(`${hooksSwitch}, so ${AGENTS[agent].title} does not run cartoon's hook`);
      continue;
    }
    const yielding = state === "installed" ? await findYielding(AGENTS[agent]) : undefined;
    if (yielding) warnings.push(yielding.warning);
    const flags = [`--${agent}`, scope === "project" && "--project", text.includes("--deny-mode") && "--deny"];
    add(
      { agent, scope, state: yielding?.isIdle ? "yields to your hook" : state },
      path,
      `cartoon hook install ${flags.filter(Boolean).join(" ")}`,
      await checkWiring(wiring),
    );
  }
  const shims = startupFile();
  const row = { agent: "shims", scope: "user", state: readState(shims).state };
  const fault = row.state === "installed" ? checkStartup("bash", { BASH_ENV: bashEnvValue(shims.path) }) : undefined;
  add(row, shims.path, "cartoon shim install", fault);
  if (agents.every(({ state }) => state === "not installed")) {
    warnings.push("no agent is wired, unless by the plugin or by instructions; run `cartoon setup`");
  }

  const archiveFault = config.keepRuns > 0 && checkArchive();
  if (archiveFault) faults.push(archiveFault);
  for (const name of SWITCHES) if (process.env[name]) warnings.push(`${name} is set, so commands run unwrapped`);
  return diagnosis;
}

/** Why an installed agent would not get to cartoon, if it would not. */
async function checkWiring({ agent, scope, state, text, edits }: Wiring): Promise<string | undefined> {
  // A project's file comes with a cloned repository, so only a line that we would write ourselves is tried.
  if (state === "not installed" || (scope === "project" && state !== "installed")) return undefined;
  return checkHookLines(edits[0], text) ?? await AGENTS[agent].check?.(edits);
}

/** Why the hook lines in a settings file would not get to cartoon, if they would not. */
function checkHookLines({ hookLines }: Edit, text: string): string | undefined {
  return [...new Set(hookLines?.(text))].every(answersProbe) ? undefined : "its hook line does not reach cartoon";
}

function answersProbe(line: string): boolean {
  const { stdout } = spawnSync("/bin/sh", ["-c", line], { input: PROBE, encoding: "utf8", timeout: PROBE_MS });
  return stdout?.trim() === PROBE;
}

/** The setting that keeps all of an agent's hooks from running here, if there is one. */
function findHooksSwitch(agent: Agent): string | undefined {
  if (!agent.hook?.events) return undefined;
  for (const { path, text } of findSettings(agent)) {
    const { disableAllHooks, hooksConfig, allowManagedHooksOnly } = parse(text) ?? {};
    if (disableAllHooks === true) return `${path} sets disableAllHooks`;
    if (hooksConfig?.enabled === false) return `${path} sets hooksConfig.enabled to false`;
    if (allowManagedHooksOnly === true) return `${path} sets allowManagedHooksOnly`;
    // This file outranks the rest.
    if (disableAllHooks === false || hooksConfig?.enabled === true) return undefined;
  }
}

/** What another hook of the user's costs an agent whose shell results cartoon replaces afterwards. */
async function findYielding(agent: Agent): Promise<{ warning: string; isIdle: boolean } | undefined> {
  const { hook } = agent;
  const path = hook && !hook.startSession && await findOtherHook(agent, process.cwd(), hook.shellTools);
  if (!path) return undefined;
  const isIdle = !hook.otherPlugin;
  const left = isIdle ? `${agent.title}'s shell results` : `the shell results that ${agent.title} has cut`;
  return { isIdle, warning: `${path} has a hook that may redact output, so cartoon leaves ${left} as they are` };
}

/** Why the archive cannot be written, if it cannot. */
function checkArchive(): string | undefined {
  try {
    const runs = privateFolder(stateFolder(), "runs");
    const trial = mkdtempSync(join(runs, "trial-"));
    try {
      writeFileSync(join(trial, "stdout.log"), "trial");
    } finally {
      rmSync(trial, { recursive: true });
    }
  } catch (error) {
    return `the archive in ${stateFolder()} is not writable (${messageOf(error)}); raw logs go to the temporary folder`;
  }
}
