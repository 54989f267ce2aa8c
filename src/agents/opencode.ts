import { join } from "node:path";
import { type Agent, homeFolder, mapTexts, type OwnTools } from "./agent.ts";
import { findSettings } from "./settings/find-settings.ts";

const PLUGIN = `export const Cartoon = async (context) => ({
  "tool.execute.after": async (input, output) => {
    const reply = TOOLS.includes(input.tool) && await ask({ cwd: context?.directory, input, output });
    if (reply) output.output = reply.output;
  },
});
`;

/** Only an MCP tool's result has `content`. */
const PLUGIN_WITH_TOOLS = `export const Cartoon = async (context) => ({
  "tool.execute.after": async (input, output) => {
    const isOurs = TOOLS.includes(input.tool) || input.tool === "glob" || output?.content;
    if (isOurs) Object.assign(output, await ask({ cwd: context?.directory, input, output }));
  },
});
`;

/** It names an MCP tool `server_tool`, and its search says each path once already. */
const OWN_TOOLS: OwnTools = {
  pattern: "^(?:.+_.+|glob)$",
  reply: ({ input, output }, compact) =>
    input.tool === "glob" ? { output: compact(output.output) } : { content: mapTexts(output.content, compact) },
};

export const opencode = openCodeFamily("opencode", "OpenCode");

/** Kilo is built on OpenCode, under its own name. */
export const kilo = openCodeFamily("kilo", "Kilo");

function openCodeFamily(name: string, title: string): Agent {
  const variable = name.toUpperCase();
  // Kilo reads files of either name.
  const configs = [...new Set([name, "opencode"])].flatMap((stem) => [`${stem}.json`, `${stem}.jsonc`]);
  const plugins = ["plugin/*.{js,ts}", "plugins/*.{js,ts}"];
  const inProject = (files: string[]) => files.map((file) => `.${name}/${file}`);

  /** OpenCode runs `cartoon logs` like any other command, unless the user has rules. Kilo asks by default. */
  function readableFolder(cwd: string): string | undefined {
    const texts = [process.env[`${variable}_CONFIG_CONTENT`], ...findSettings(agent, cwd).map(({ text }) => text)];
    const hasRules = name === "kilo" || texts.some((text) => text?.includes('"permission"'));
    return hasRules ? join(homeFolder(".local/share", "XDG_DATA_HOME"), name, "tool-output") : undefined;
  }

  const agent: Agent = {
    title,
    variable,
    userFolder: () => join(homeFolder(".config", "XDG_CONFIG_HOME"), name),
    projectFolder: `.${name}`,
    settings: { project: [...configs, ...inProject(configs)], user: [...configs, "config.json"] },
    limit: () => 50_000,
    countsBytes: true,
    edits: ({ pluginFile, tools }) => [pluginFile("plugins/cartoon.js", tools ? PLUGIN_WITH_TOOLS : PLUGIN)],
    hook: {
      recognises: (payload) => payload.input?.tool !== undefined,
      shellTools: ["bash"],
      ownTools: OWN_TOOLS,
      // What a plugin from a package does cannot be seen.
      otherPlugin: /tool\.execute\.after|"plugin"\s*:\s*\[\s*[^\s\]]|^export .* from /m,
      files: { project: inProject(plugins), user: plugins },
      readCall: ({ input }) => ({ tool: input.tool, input: input.args, folder: input.args?.workdir }),
      readResult({ cwd, input, output: result }) {
        const { exit, truncated, outputPath } = result?.metadata ?? {};
        // A command that was stopped has no exit code, and the client's note on that is in the text.
        if (typeof result?.output !== "string" || (input.tool === "bash" && typeof exit !== "number")) return undefined;
        if (truncated && !outputPath) return undefined;
        return {
          output: truncated ? { file: outputPath } : result.output,
          exit,
          readableFolder: () => readableFolder(cwd),
          reply: (output) => ({ output }),
        };
      },
    },
  };
  return agent;
}
