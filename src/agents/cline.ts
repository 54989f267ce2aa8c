import { type Agent, homeFolder } from "./agent.ts";

/** One call runs several commands. Cline gives a plugin three seconds, and disables one that keeps taking longer. */
const PLUGIN = `let cwd;

async function reduced(tool, run) {
  const reply = await ask({ cwd, cline: { tool, input: { command: run.query }, run } }, 2500);
  return { ...run, ...reply };
}

export default {
  name: "cartoon",
  manifest: { capabilities: ["hooks"] },
  setup(_, context) {
    cwd = context?.cwd;
  },
  hooks: {
    async afterTool({ toolCall: { toolName }, result }) {
      if (!TOOLS.includes(toolName) || !Array.isArray(result?.output)) return undefined;
      return { result: { ...result, output: await Promise.all(result.output.map((run) => reduced(toolName, run))) } };
    },
  },
};
`;

const EXIT_LINE = /^\[Command exited with code (\d+)\]\n/;

/** Of a very long output, a plugin gets only the two ends. */
export const cline: Agent = {
  title: "Cline CLI",
  userFolder: () => homeFolder(".cline", "CLINE_DIR"),
  projectFolder: ".cline",
  limit: () => 8000,
  edits: ({ pluginFile }) => [pluginFile("plugins/cartoon.js", PLUGIN)],
  hook: {
    recognises: (payload) => "cline" in payload,
    shellTools: ["run_commands"],
    readCall: (payload) => payload.cline,
    readResult({ cline: { run: { result, success } } }) {
      if (typeof result !== "string") return undefined;
      const [exitLine = "", exit = 0] = success ? [] : EXIT_LINE.exec(result) ?? [];
      // Any other error is a timeout or a refusal.
      if (!success && !exitLine) return undefined;
      return {
        output: result.slice(exitLine.length),
        exit: Number(exit),
        showsExit: true,
        reply: (report) => ({ result: exitLine + report }),
      };
    },
  },
};
