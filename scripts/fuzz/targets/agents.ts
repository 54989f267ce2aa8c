import assert from "node:assert/strict";
import { answer } from "../../../src/agents/hooks/answer.ts";
import { plainCheck, rewrite, REWRITING } from "../../../src/agents/hooks/rewrite.ts";
import { AGENT_NAMES } from "../../../src/agents/mod.ts";
import { planCommand } from "../../../src/shell/plan.ts";
import { isObject, tryParse } from "../../../src/formats/json/values.ts";
import { loadCases } from "../../fixtures/cases.ts";
import { reshape } from "../reshape.ts";
import { asJson, type Target } from "../target.ts";

const command = "pytest -v";
const output = `${"=".repeat(9)} test session starts ${"=".repeat(9)}\ncollected 60 items\n\n` +
  Array.from({ length: 60 }, (_, at) => `test_a.py::test_${at} PASSED [100%]\n`).join("") +
  "\n===== 60 passed in 0.31s =====\n";

const PAYLOADS = asJson(
  {
    ...{ hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command } },
    tool_response: { stdout: output, stderr: "a warning", interrupted: false },
  },
  {
    ...{ toolName: "bash", toolArgs: JSON.stringify({ command }) },
    toolResult: { resultType: "success", textResultForLlm: `${output}<exited with exit code 0>` },
  },
  {
    ...{ hook_event_name: "AfterTool", tool_name: "run_shell_command", tool_input: { command } },
    tool_response: { llmContent: `Output: ${output}Exit Code: 1\nProcess Group PGID: 9` },
  },
  { input: { tool: "bash", args: { command } }, output: { output, metadata: { exit: 0 } } },
  { pi: { tool: "bash", input: { command }, content: [{ type: "text", text: output }], isError: false } },
  { cline: { tool: "run_commands", input: { command }, run: { query: command, result: output, success: true } } },
  {
    ...{ hook_event_name: "PostToolUse", timestamp: "1", tool_name: "run_shell_command", tool_input: { command } },
    tool_response: {
      llmContent: `Directory: (root)\nOutput (stdout and stderr combined): ${output}Execution Error: (none)\n` +
        "Exit Code: 0\nSignal: (none)\nProcess Group PGID: (none)",
    },
  },
  { hook_event_name: "PreToolUse", tool_name: "run_in_terminal", tool_input: { command, goal: "test" } },
  { toolName: "bash", toolArgs: { command } },
);

/** What an agent hands to its hooks. */
export const AGENTS: Target[] = [
  {
    name: "shell-strings",
    samples: loadCases().flatMap(({ command, setup }) => [command, setup ?? command]),
    async check(text) {
      await planCommand(text);
      const plain = await plainCheck(text);
      if (plain !== undefined) {
        assert.match(text.replace(plain, ""), /^(?:[\s;]|\\\n|#.*)*$/, "a rewrite drops nothing");
      }
    },
  },
  {
    name: "hook-payloads",
    samples: PAYLOADS,
    damage: reshape,
    async check(text, _, folder) {
      const sent = tryParse(text);
      if (!isObject(sent)) return;
      // A report is written beside the transcript.
      const payload = { ...sent, transcript_path: `${folder}/chats/1.json` };
      const hooks = [
        ...AGENT_NAMES.filter((name) => name !== "kilo").map((client) => () => answer(client, payload)),
        () => rewrite(REWRITING, false, payload),
      ];
      // A hook that throws stays silent.
      const replies = (await Promise.all(hooks.map((hook) => hook().catch(() => undefined)))).filter(Boolean);
      assert.ok(replies.length <= 1, "one hook answers");
      assert.doesNotMatch(JSON.stringify(replies), /\[object|undefined|NaN|"permissionDecision"/);
    },
  },
];
