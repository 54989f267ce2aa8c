import { CARTOON, printTable, Scratch } from "./measure.ts";

const ROUNDS = 200;

const finished = (command: string) =>
  JSON.stringify({
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_use_id: "1",
    tool_input: { command },
    tool_response: { stdout: "src\ntest\n".repeat(100), stderr: "", interrupted: false },
  });

/** What hooks cost a command that they leave alone. */
export default function hooks(): void {
  const scratch = new Scratch();
  const empty = scratch.bareProgram("empty", "");
  const hookRow = (title: string, entry: string, command: string) => {
    const [floor, ms] = scratch.medianMs([[empty], [CARTOON, "hook", entry]], ROUNDS, finished(command));
    return [title, ms.toFixed(1), floor.toFixed(1), `${(ms / floor).toFixed(2)}×`];
  };
  const rows = [
    hookRow("after `ls`", "claude", "ls"),
    hookRow("after `pytest \\| tail`", "claude", "pytest | tail"),
    hookRow("after `npm install`", "claude", "npm install"),
    hookRow("after `make deploy`", "claude", "make deploy"),
    hookRow("after `cd app && make deploy`, which takes the shell parser", "claude", "cd app && make deploy"),
    hookRow("another client's payload", "rewrite", "ls"),
  ];
  scratch.write(".config/cartoon/config.toml", "keep_runs = 100\n");
  rows.push(hookRow("after `ls`, with a configuration file", "claude", "ls"));

  printTable(["Hook call with nothing to do", "ms", "Empty program, ms", "Ratio"], rows);
}
