import type { Agent } from "../agent.ts";
import { findSettings, type FoundFile } from "../settings/find-settings.ts";
import type { Payload } from "./payload.ts";

/** The files in which an agent may find hooks. */
export function hookFiles(agent: Agent, cwd: string): FoundFile[] {
  return [...findSettings(agent, cwd), ...findSettings(agent, cwd, agent.hook?.files ?? {})];
}

/**
 * The file of another hook that gets the results of these tools, if there is one. It may be there to redact them, so
 * cartoon must show nothing that has not passed it.
 */
export async function findOtherHook(agent: Agent, cwd: string, tools: readonly string[]): Promise<string | undefined> {
  const { events = [], otherPlugin } = agent.hook ?? {};
  for (const { path, text } of hookFiles(agent, cwd)) {
    const isOther = otherPlugin
      ? otherPlugin.test(text) && !text.startsWith("// cartoon's plugin")
      : await hasOtherHook(text, events, tools);
    if (isOther) return path;
  }
}

/** Whether a JSON file has a hook for one of these events and tools that is not cartoon's. */
export async function hasOtherHook(
  text: string,
  events: readonly string[],
  tools: readonly string[],
): Promise<boolean> {
  if (!events.some((event) => text.includes(event))) return false;
  const settings = (await import("jsonc-parser")).parse(text);
  const entries: Payload[] = events.flatMap((event) => (settings?.hooks ?? settings)?.[event] ?? []);
  return entries.some((entry) =>
    matches(entry?.matcher, tools) &&
    // A hook that runs in the background cannot change a result.
    [entry?.hooks ?? entry].flat().some((hook) => !hook?.async && !/\bcartoon hook /.test(hook?.command ?? hook?.bash))
  );
}

/** A matcher that cannot be read is taken to match. */
function matches(matcher: unknown, tools: readonly string[]): boolean {
  try {
    return tools.some((tool) => new RegExp(String(matcher ?? "").replaceAll(/, ?/g, "|"), "i").test(tool));
  } catch {
    return true;
  }
}
