import { type Agent, homeFolder } from "./agent.ts";

const EXTENSION = `export default (pi) => pi.on("tool_result", async (event, context) => {
  // A script that made the call may work on the result.
  if (!TOOLS.includes(event.toolName) || event.parentToolCallId) return undefined;
  const { toolName: tool, input, content, details, isError } = event;
  return await ask({ cwd: context.cwd, pi: { tool, input, content, file: details?.fullOutputPath, isError } });
});
`;

const EXIT_LINE = /\n\nCommand exited with code (\d+)$/;
const EXTENSIONS = ["extensions/*.{js,ts}", "extensions/*/*.{js,ts}"];

export const pi: Agent = {
  title: "pi",
  variable: "PI_CODING_AGENT",
  userFolder: () => homeFolder(".pi/agent", "PI_CODING_AGENT_DIR"),
  projectFolder: ".pi",
  settings: { project: [".pi/settings.json"], user: ["settings.json"] },
  limit: () => 50_000,
  countsBytes: true,
  edits: ({ pluginFile }) => [pluginFile("extensions/cartoon.js", EXTENSION)],
  hook: {
    recognises: (payload) => "pi" in payload,
    shellTools: ["bash"],
    otherPlugin: /tool_result|"(?:packages|extensions)"\s*:\s*\[\s*[^\s\]]/,
    files: { project: EXTENSIONS.map((file) => `.pi/${file}`), user: EXTENSIONS },
    readCall: (payload) => payload.pi,
    readResult({ pi: { content, file, isError } }) {
      if (content.length !== 1 || typeof content[0].text !== "string") return undefined;
      const [{ text }] = content;
      const [ending = "", exit = 0] = isError ? EXIT_LINE.exec(text) ?? [] : [];
      // Any other error is a timeout or an interruption.
      if (isError && !ending) return undefined;
      return {
        output: file ? { file } : text.slice(0, text.length - ending.length),
        exit: Number(exit),
        showsExit: true,
        reply: (report) => ({ content: [{ type: "text", text: report.trimEnd() + ending }] }),
      };
    },
  },
};
