import { AGENTS } from "../agents/mod.ts";
import { type Includes, planCommand } from "../shell/plan.ts";
import { loadConfig } from "../config/load-config.ts";
import { type Overrides, resolveSettings } from "../config/resolve-settings.ts";
import { hasBudget } from "../config/default-settings.ts";
import { loadUserAdapters } from "../route/user/find.ts";
import type { Entrance } from "../store/runs.ts";
import type { SessionOptions } from "./session.ts";

export interface SessionRequest {
  entrance: Entrance;
  /** A shell string or an argument list. */
  command: string | readonly string[];
  includes?: Includes;
  cwd?: string;
  tags?: string[];
  overrides?: Overrides;
  agent?: SessionOptions["agent"];
  wouldShow?: Buffer;
}

/** Looks at the command and the configuration, and works out how the run is to be shown. */
export async function planSession(request: SessionRequest): Promise<SessionOptions> {
  const { entrance, cwd = process.cwd(), tags = [], overrides = {}, agent, wouldShow } = request;
  const command = await planCommand(request.command, request.includes);
  const config = await loadConfig(cwd);
  const settings = resolveSettings(config, command, overrides);
  if ((settings.level === "aggressive" || hasBudget(settings)) && !settings.source) {
    settings.familiar = (await import("./last-passing-run.ts")).lastPassingRun(command.text, cwd);
  }
  return {
    entrance,
    command,
    cwd,
    tags,
    agent,
    wouldShow,
    readable: agent && await AGENTS[agent].readableFolder?.(cwd).catch(() => undefined),
    config,
    settings,
    userAdapters: await loadUserAdapters(cwd, command, config.warnings),
  };
}
