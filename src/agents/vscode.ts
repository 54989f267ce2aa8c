import { type Agent, homeFolder, HOOK_SECONDS } from "./agent.ts";

/** It cannot replace a result, so it gets the pre-tool hook. */
export const vscode: Agent = {
  title: "VS Code's local chat",
  userFolder: () => homeFolder(".copilot"),
  projectFolder: ".github",
  limit: () => 16_000,
  edits({ hooksFile, hookLine, deny }) {
    const command = hookLine(deny ? "rewrite --deny-mode --vscode" : "rewrite");
    const entries = { PreToolUse: { type: "command", command, timeout: HOOK_SECONDS } };
    return [hooksFile("hooks/cartoon-vscode.json", entries, { version: 1 })];
  },
  hook: {
    recognises: (payload) => payload.tool_name === "run_in_terminal" && !("cursor_version" in payload),
    shellTools: ["run_in_terminal"],
    readCall: (payload) => ({ tool: payload.tool_name, input: payload.tool_input }),
  },
};
