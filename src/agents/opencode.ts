import { join } from "node:path";
import { type Agent, homeFolder } from "./agent.ts";

const PLUGIN = `export const Cartoon = async (context) => ({
  "tool.execute.after": async (input, output) => {
    const reply = TOOLS.includes(input.tool) && await ask({ cwd: context?.directory, input, output });
    if (reply) output.output = reply.output;
  },
});
`;

export const opencode: Agent = {
  title: "OpenCode",
  variable: "OPENCODE",
  userFolder: () => join(homeFolder(".config", "XDG_CONFIG_HOME"), "opencode"),
  projectFolder: ".opencode",
  limit: () => 50_000,
  countsBytes: true,
  edits: ({ pluginFile }) => [pluginFile("plugins/cartoon.js", PLUGIN)],
  hook: {
    recognises: (payload) => payload.input?.tool !== undefined,
    shellTools: ["bash"],
    readCall: ({ input }) => ({ tool: input.tool, input: input.args }),
    readResult({ input, output: result }) {
      const { exit, truncated, outputPath } = result?.metadata ?? {};
      // A command that was stopped has no exit code, and OpenCode's note on that is in the text.
      if (typeof result?.output !== "string" || (input.tool === "bash" && typeof exit !== "number")) return undefined;
      if (truncated && !outputPath) return undefined;
      return { output: truncated ? { file: outputPath } : result.output, exit, reply: (output) => ({ output }) };
    },
  },
};
