import { type Agent, homeFolder } from "./agent.ts";

export const codex: Agent = {
  title: "Codex CLI",
  variable: "CODEX_THREAD_ID",
  userFolder: () => homeFolder(".codex", "CODEX_HOME"),
  projectFolder: ".codex",
  limit: () => 40_000,
  edits: async (install) => (await import("./shell/codex-wiring.ts")).codexEdits(install),
  check: async (edits) => (await import("./shell/codex-wiring.ts")).checkCodex(edits, codex.userFolder()),
};
