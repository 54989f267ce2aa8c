import { type Edit, lineEnding } from "../settings/edit.ts";

const [BEGIN, END] = ["<!-- cartoon:begin -->", "<!-- cartoon:end -->"];

/** For agents that have no safe hook. */
export const INSTRUCTIONS = `${BEGIN}

## Running tests, linters and builds

Put \`cartoon\` in front of test, lint, type-check and build commands: \`cartoon pytest\`, \`cartoon npm test\`. It runs the
command as typed, keeps its exit status, and prints each failure in a short report, so do not pipe it into \`tail\`,
\`head\` or \`grep\`.

- A report ends with \`raw_log: cartoon logs <id>\`. If you need more, run that, or \`cartoon logs grep <pattern> <id>\`,
  instead of running the command again.
- Use no prefix where output already ends with such a line, where it goes to a file or a program, for servers and watch
  modes, or for a command that you have been refused.
- If \`cartoon\` is not installed, run the command without it.

For an MCP server that you have no tools for, use \`cartoon mcp search <words>\`, \`cartoon mcp inspect <server> [tool]\` and
\`cartoon mcp call <server> <tool> key=value\`. Pass \`--destructive\` only after a refusal, for an action that the user wants.

${END}
`;

/** The marked block in a Markdown file. */
export function instructionsEdit(path: string): Edit {
  const block = (text: string) => INSTRUCTIONS.replaceAll("\n", lineEnding(text));
  return {
    path,
    add: (text) => text + (text === "" ? "" : lineEnding(text).repeat(text.endsWith("\n") ? 1 : 2)) + block(text),
    remove(text) {
      const marks = [...text.matchAll(new RegExp(`^(?:${BEGIN}|${END})[ \\t]*(?:\\r?\\n|$)`, "gm"))];
      if (marks.length === 0) return text;
      const [begin, end] = marks;
      if (marks.length !== 2 || !begin[0].startsWith(BEGIN) || !end[0].startsWith(END)) {
        throw new Error(`it must have one ${BEGIN} line and one ${END} line after it, or neither`);
      }
      return text.slice(0, begin.index).replace(/(?<=\n)\r?\n$/, "") + text.slice(end.index + end[0].length);
    },
    isCurrent: (text) => text.includes(block(text).trimEnd()),
  };
}
