export const PLUGIN_HEADER = "// cartoon's plugin for OpenCode. This file is generated.";

/** OpenCode's hooks are modules in its own process. This one hands each result to the hook line. */
export function opencodePlugin(line: string, tools: readonly string[]): string {
  return `${PLUGIN_HEADER}
import { execFile } from "node:child_process";

const LINE = ${JSON.stringify(line)};
const TOOLS = ${JSON.stringify(tools)};

function ask(payload) {
  return new Promise((resolve) => {
    const child = execFile("/bin/sh", ["-c", LINE], { timeout: 30000 }, (_, reply) => resolve(reply));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

export const Cartoon = async (context) => ({
  "tool.execute.after": async (input, output) => {
    // OpenCode would show an exception in place of the result.
    try {
      const reply = TOOLS.includes(input.tool) && await ask({ cwd: context?.directory, input, output });
      if (reply) output.output = JSON.parse(reply).output ?? output.output;
    } catch {}
  },
});
`;
}

/** The hook line in an installed plugin. */
export function pluginLine(text: string): string {
  return JSON.parse(/^const LINE = (".*");\r?$/m.exec(text)?.[1] ?? '""');
}
