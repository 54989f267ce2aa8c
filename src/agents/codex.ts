import { join } from "node:path";
import { type Agent, homeFolder } from "./agent.ts";

export const codex: Agent = {
  title: "Codex CLI",
  variable: "CODEX_THREAD_ID",
  userFolder: () => homeFolder(".codex", "CODEX_HOME"),
  projectFolder: ".codex",
  limit: () => 40_000,
  async edits({ folder }) {
    const { digest } = await import("../store/digest.ts");
    const { functionsFile } = await import("./shell/functions-file.ts");
    const { codexEdit } = await import("./settings/codex-variables.ts");
    const functions = await functionsFile("codex", `codex-${digest(folder).slice(0, 16)}.sh`);
    return [codexEdit(join(folder, "config.toml"), functions.path), functions];
  },
  advice: "Only bash reads BASH_ENV. If your shell is zsh, see `cartoon shim --help`.",
  check: async ([, functions]) => (await import("./doctor/check-wiring.ts")).checkFunctions(functions.path),
};
