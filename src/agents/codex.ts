import { type Agent, homeFolder } from "./agent.ts";
import { findSettings, numberSetting } from "./settings/find-settings.ts";

/** Codex shows 10,000 tokens to the models that it comes with, and 10,000 bytes to any other. */
const SHOWN = 10_000;
const BYTES_PER_TOKEN = 4;
const BUNDLED_MODEL = /^(?:gpt-(?:[5-9]|\d\d)|codex-)/;

export const codex: Agent = {
  title: "Codex CLI",
  variable: "CODEX_THREAD_ID",
  userFolder: () => homeFolder(".codex", "CODEX_HOME"),
  projectFolder: ".codex",
  settings: { project: [".codex/config.toml"], user: ["config.toml"] },
  limit,
  countsBytes: true,
  edits: async (install) => (await import("./shell/codex-wiring.ts")).codexEdits(install),
  check: async (edits) => (await import("./shell/codex-wiring.ts")).checkCodex(edits, codex.userFolder()),
};

function limit(): number {
  const tokens = numberSetting(codex, "tool_output_token_limit");
  if (tokens) return tokens * BYTES_PER_TOKEN;
  // A profile or a project may choose any of the models that are named.
  const models = findSettings(codex).flatMap(({ text }) => [...text.matchAll(/^model *= *["']([^"']*)/gm)]);
  return models.every(([, model]) => BUNDLED_MODEL.test(model)) ? SHOWN * BYTES_PER_TOKEN : SHOWN;
}
