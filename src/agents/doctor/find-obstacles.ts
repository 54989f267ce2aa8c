import { parse } from "jsonc-parser";
import type { Agent } from "../agent.ts";
import { findOtherHook } from "../hooks/other-hooks.ts";
import { findSettings } from "../settings/find-settings.ts";

/** The setting that keeps all of an agent's hooks from running here, if there is one. */
export function findHooksSwitch(agent: Agent): string | undefined {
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
export async function findYielding(agent: Agent): Promise<{ warning: string; isIdle: boolean } | undefined> {
  const { hook } = agent;
  const path = hook && !hook.startSession && await findOtherHook(agent, process.cwd(), hook.shellTools);
  if (!path) return undefined;
  const isIdle = !hook.otherPlugin;
  const left = isIdle ? `${agent.title}'s shell results` : `the shell results that ${agent.title} has cut`;
  return { isIdle, warning: `${path} has a hook that may redact output, so cartoon leaves ${left} as they are` };
}
