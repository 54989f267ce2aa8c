import { basename, join, resolve } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { messageOf } from "../../text/message-of.ts";
import { AGENT_NAMES, type AgentName, AGENTS } from "../mod.ts";
import { applyEdit, readState, revertEdit } from "../settings/apply-edit.ts";
import type { Edit, State } from "../settings/edit.ts";
import { hooksEdit } from "../settings/hooks-edit.ts";
import { hookLine } from "./hook-line.ts";
import { pluginEdit } from "./plugin.ts";

export interface Options {
  project?: boolean;
  deny?: boolean;
  /** Also compact the results of the agent's own tools. Once installed, that stays until an uninstall. */
  tools?: boolean;
}

/** How one agent stands in one scope. */
export interface Wiring {
  agent: AgentName;
  scope: "user" | "project";
  /** Its settings first. */
  edits: Edit[];
  state: State;
  text: string;
  /** Why its settings cannot be read. */
  problem?: string;
}

const TOOLS_NOTE = "Its MCP, search and listing results are compacted, except those that another hook gets.";

const REWRITE_WARNING = "Your permission rules are now matched against the wrapped command: a rule for `pytest` " +
  "does not apply to `cartoon pytest`, whether it allows or denies. Never allow `cartoon *`, which would allow any command.";

/** The edits of an install, with the choice of tools that an earlier one has made. */
async function editsOf(name: AgentName, options: Options): Promise<Edit[]> {
  const plain = await editsWith(name, { ...options, tools: false });
  const tools = AGENTS[name].hook?.ownTools && (options.tools || hasTools(name, plain[0]));
  return tools ? editsWith(name, { ...options, tools: true }) : plain;
}

function hasTools(name: AgentName, settings: Edit): boolean {
  try {
    return readState(settings).text.includes(`cartoon hook ${name} --tools`);
  } catch {
    // Whoever uses the edits reports that.
    return false;
  }
}

async function editsWith(name: AgentName, { project = false, deny = false, tools = false }: Options): Promise<Edit[]> {
  const ownEntry = tools ? `${name} --tools` : name;
  const { title, edits, hook, userFolder, projectFolder } = AGENTS[name];
  const { extraTools = [] } = (await loadConfig()).tokenjuice;
  const folder = project ? resolve(projectFolder) : userFolder();
  return edits({
    folder,
    project,
    deny,
    extraTools,
    tools,
    hookLine: (entry = ownEntry) => hookLine(entry, project),
    hooksFile(file, entries, frame) {
      // In a file of cartoon's own, the pre-tool hook is ours too.
      const entry = basename(file).startsWith("cartoon") ? "" : `${name}\\b`;
      return hooksEdit(join(folder, file), entries, new RegExp(`\\bcartoon hook ${entry}`), frame);
    },
    pluginFile: (file, source) =>
      pluginEdit(join(folder, file), title, hookLine(ownEntry, project), [...hook!.shellTools, ...extraTools], source),
  });
}

/** Installs for one agent, and returns what to tell the user. */
export async function install(agent: AgentName, options: Options): Promise<string> {
  if (process.platform === "win32") {
    throw new Error("hooks need a POSIX shell; use WSL, or `cartoon instructions install`");
  }
  const [settings, ...named] = await editsOf(agent, options);
  // Settings that cannot be read end the install before it has written anything.
  readState(settings);
  const changed = [...named, settings].map(applyEdit).includes(true);
  const { title, advice, hook } = AGENTS[agent];
  const lines = [
    `${title}: ${changed ? "installed" : "already installed"} in ${settings.path}`,
    options.deny || agent === "vscode" ? REWRITE_WARNING : advice,
    options.tools && (hook?.ownTools ? TOOLS_NOTE : "--tools does not apply to it."),
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

/** Uninstalls for one agent, and returns what to tell the user. */
export async function uninstall(agent: AgentName, options: Options): Promise<string> {
  const [settings, ...named] = await editsOf(agent, options);
  const changed = revertEdit(settings);
  // The first file's receipt names the folders that the install made.
  for (const edit of named.reverse()) if (!edit.isShared?.()) revertEdit(edit);
  return `${AGENTS[agent].title}: ${changed ? "removed from" : "not installed in"} ${settings.path}\n`;
}

/** Every agent's standing for the user, and for the project in this folder where there is something to say. */
export async function wirings(): Promise<Wiring[]> {
  const found = await Promise.all(AGENT_NAMES.map(async (agent) => {
    const [user, project] = [await wiring(agent, "user"), await wiring(agent, "project")];
    const isOther = project.edits[0].path !== user.edits[0].path;
    return isOther && (project.problem || project.state !== "not installed") ? [user, project] : [user];
  }));
  return found.flat();
}

async function wiring(agent: AgentName, scope: Wiring["scope"], deny = false): Promise<Wiring> {
  const edits = await editsOf(agent, { project: scope === "project", deny });
  try {
    const { state, text } = readState(edits[0]);
    if (!deny && state === "outdated" && text.includes("--deny-mode")) return wiring(agent, scope, true);
    const isStale = state === "installed" && edits.slice(1).some((edit) => readState(edit).state !== "installed");
    return { agent, scope, edits, text, state: isStale ? "outdated" : state };
  } catch (error) {
    return { agent, scope, edits, text: "", state: "not installed", problem: messageOf((error as Error).cause) };
  }
}
