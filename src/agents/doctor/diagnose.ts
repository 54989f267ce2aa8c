import { loadConfig } from "../../config/load-config.ts";
import { type Wiring, wirings } from "../install/wire.ts";
import { AGENTS } from "../mod.ts";
import { readState } from "../settings/apply-edit.ts";
import { bashEnvValue, checkStartup, startupFile } from "../shell/startup-file.ts";
import { checkArchive } from "./check-archive.ts";
import { checkHookLines } from "./check-wiring.ts";
import { findHazards } from "./find-hazards.ts";
import { findHooksSwitch, findYielding } from "./find-obstacles.ts";

export interface Diagnosis {
  agents: { agent: string; scope: string; state: string }[];
  /** What keeps cartoon from working. */
  faults: string[];
  warnings: string[];
}

const SWITCHES = ["CARTOON_NO_WRAP", "CARTOON_NO_SHIM", "BUN_OPTIONS", "BUN_BE_BUN"];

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
