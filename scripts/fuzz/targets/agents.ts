import assert from "node:assert/strict";
import { answer } from "../../../src/agents/hooks/answer.ts";
import { rewrite } from "../../../src/agents/hooks/rewrite.ts";
import { AGENT_NAMES } from "../../../src/agents/mod.ts";
import { judgeScript } from "../../../src/agents/wrap/judge-script.ts";
import { plainCheck } from "../../../src/agents/wrap/plain-check.ts";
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
      judgeScript(text, { commands: new Map() });
      const plain = plainCheck(text, { commands: new Map() });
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
        ...AGENT_NAMES.map((client) => () => answer(client, payload)),
        ...(["copilot", "vscode"] as const).map((client) => () => rewrite(client, false, payload)),
      ];
      // A hook that throws stays silent.
      const replies = (await Promise.all(hooks.map((hook) => hook().catch(() => undefined)))).filter(Boolean);
      assert.ok(replies.length <= 1, "one hook answers");
      assert.doesNotMatch(JSON.stringify(replies), /\[object|undefined|NaN|"permissionDecision"/);
    },
  },
];
