import { type Agent, homeFolder, HOOK_SECONDS, hookGroup } from "./agent.ts";

/** No hook of Droid's can replace a result, but its session hook can set `BASH_ENV` for its commands. */
export const droid: Agent = {
  title: "Droid",
  userFolder: () => homeFolder(".factory"),
  projectFolder: ".factory",
  settings: { project: [".factory/settings.local.json", ".factory/settings.json"], user: ["settings.json"] },
  limit: () => 10_000,
  edits: (
    { hooksFile, hookLine },
  ) => [hooksFile("settings.json", { SessionStart: hookGroup(hookLine(), HOOK_SECONDS) })],
  hook: {
    recognises: (payload) => "CLAUDE_ENV_FILE" in payload,
    shellTools: [],
    events: ["PostToolUse"],
    readCall: (payload) => ({ tool: payload.tool_name, input: payload.tool_input }),
    startSession: async (payload) =>
      (await import("./shell/startup-file.ts")).startDroidSession(payload.CLAUDE_ENV_FILE),
  },
};
