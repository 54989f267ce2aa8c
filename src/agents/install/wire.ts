import { resolve } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { messageOf } from "../../text/message-of.ts";
import { applyEdit, readState, revertEdit } from "../settings/apply-edit.ts";
import type { Edit, State } from "../settings/edit.ts";
import { type Target, TARGETS } from "./targets.ts";

export interface Options {
  project?: boolean;
  deny?: boolean;
}

/** How one client stands in one scope. */
export interface Wiring {
  target: Target;
  scope: "user" | "project";
  edit: Edit;
  functions?: Edit;
  state: State;
  text: string;
  /** Why its settings cannot be read. */
  problem?: string;
}

const REWRITE_WARNING = "Your permission rules are now matched against the wrapped command: a rule for `pytest` " +
  "does not apply to `cartoon pytest`, whether it allows or denies. Never allow `cartoon *`, which would allow any command.";

async function editsOf(target: Target, { project = false, deny = false }: Options): Promise<[Edit, Edit?]> {
  const { extraTools = [] } = (await loadConfig()).tokenjuice;
  return target.edits({
    folder: project ? resolve(target.projectFolder) : target.userFolder(),
    project,
    deny,
    extraTools,
  });
}

/** Installs for one client, and returns what to tell the user. */
export async function install(target: Target, options: Options): Promise<string> {
  if (process.platform === "win32") {
    throw new Error("hooks need a POSIX shell; use WSL, or `cartoon instructions install`");
  }
  const [edit, functions] = await editsOf(target, options);
  // Settings that cannot be read end the install before it has written anything.
  readState(edit);
  const changed = [functions, edit].filter((edit) => edit && applyEdit(edit)).length > 0;
  const lines = [
    `${target.title}: ${changed ? "installed" : "already installed"} in ${edit.path}`,
    options.deny || target.name === "vscode" ? REWRITE_WARNING : target.advice,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

/** Uninstalls for one client, and returns what to tell the user. */
export async function uninstall(target: Target, options: Options): Promise<string> {
  const [edit, functions] = await editsOf(target, options);
  const changed = revertEdit(edit);
  if (functions) revertEdit(functions);
  return `${target.title}: ${changed ? "removed from" : "not installed in"} ${edit.path}\n`;
}

/** Every client's standing for the user, and for the project in this folder where there is something to say. */
export async function wirings(): Promise<Wiring[]> {
  const found = await Promise.all(TARGETS.map(async (target) => {
    const [user, project] = [await wiring(target, "user"), await wiring(target, "project")];
    const isTelling = project.edit.path !== user.edit.path && (project.problem || project.state !== "not installed");
    return isTelling ? [user, project] : [user];
  }));
  return found.flat();
}

async function wiring(target: Target, scope: Wiring["scope"], deny = false): Promise<Wiring> {
  const [edit, functions] = await editsOf(target, { project: scope === "project", deny });
  try {
    const { state, text } = readState(edit);
    if (!deny && state === "outdated" && text.includes("--deny-mode")) return wiring(target, scope, true);
    const isStale = state === "installed" && functions && readState(functions).state !== "installed";
    return { target, scope, edit, functions, text, state: isStale ? "outdated" : state };
  } catch (error) {
    return { target, scope, edit, text: "", state: "not installed", problem: messageOf((error as Error).cause) };
  }
}
