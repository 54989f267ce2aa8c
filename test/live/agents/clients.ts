import { join } from "node:path";

const json = JSON.stringify;

function openCodeFamily(name) {
  const prefix = name.toUpperCase();
  const options = { baseURL: "<model>/v1", apiKey: "dummy" };
  return {
    argv: [name, "run", "go"],
    env: {
      [`${prefix}_DISABLE_MODELS_FETCH`]: "1",
      [`${prefix}_DISABLE_AUTOUPDATE`]: "1",
      [`${prefix}_TELEMETRY_LEVEL`]: "off",
      [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: "1",
      [`${prefix}_DISABLE_CODEBASE_INDEXING`]: "1",
      // It would otherwise retry for a minute to install its plugins' types.
      npm_config_offline: "true",
      [`${prefix}_CONFIG_CONTENT`]: json({
        model: "mock/mock",
        enabled_providers: ["mock"],
        provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { mock: {} } } },
        permission: { bash: { "pytest*": "allow", "tsc*": "ask", "eslint*": "deny" } },
        experimental: { continue_loop_on_deny: true },
      }),
    },
    files: {},
    readFile: (filePath) => ({ name: "read", input: { filePath, limit: 20 } }),
    exitLine: /^exit: 1$/m,
    runs: ["pytest", "jest"],
  };
}

/**
 * How each client is started against the mock model. Its rules allow `pytest` and `tail`, ask for `tsc`, deny `eslint`
 * and say nothing of `jest`. Without a person to ask, a client refuses.
 */
export const CLIENTS = {
  claude: {
    argv: ["claude", "-p", "go", "--permission-mode", "default"],
    env: {
      ANTHROPIC_BASE_URL: "<model>",
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    files: {
      ".claude/settings.json": json({
        permissions: {
          allow: ["Bash(pytest:*)", "Bash(tail:*)", "Bash(head:*)", "Bash(bash -c:*)"],
          ask: ["Bash(tsc:*)"],
          deny: ["Bash(eslint:*)"],
        },
      }),
    },
    readFile: (file_path) => ({ name: "Read", input: { file_path, limit: 20 } }),
    exitLine: /^Exit code 1$/m,
    runs: ["pytest"],
  },
  copilot: {
    // It has no rule that asks: that is what it does for a command without one.
    argv: ["copilot", "-p", "go", "--allow-tool", "shell(pytest:*)", "--deny-tool", "shell(eslint:*)"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: "<model>/v1",
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "mock",
    },
    files: {},
    readFile: (path) => ({ name: "view", input: { path, view_range: [1, 20] } }),
    exitLine: /completed with exit code 1>$/,
    runs: ["pytest"],
  },
  codex: {
    argv: [
      ...["codex", "exec", "--skip-git-repo-check", "--sandbox", "workspace-write"],
      ...["-c", 'model_providers.mock.base_url="<model>/v1"', "go"],
    ],
    env: { MOCK_KEY: "dummy" },
    files: {
      ".codex/config.toml": 'model = "mock"\nmodel_provider = "mock"\n\n[model_providers.mock]\nname = "mock"\n' +
        'env_key = "MOCK_KEY"\nwire_api = "responses"\n',
      ".codex/rules/default.rules": Object.entries({ pytest: "allow", tsc: "prompt", eslint: "forbidden" })
        .map(([program, decision]) => `prefix_rule(pattern = ["${program}"], decision = "${decision}")\n`).join(""),
    },
    exitLine: /exited with code 1$/m,
    runs: ["pytest", "jest"],
  },
  gemini: {
    argv: ["gemini", "-m", "gemini-2.5-flash", "-p", "go"],
    env: { GOOGLE_GEMINI_BASE_URL: "<model>", GEMINI_API_KEY: "dummy", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
      ".gemini/policies/rules.toml": Object.entries({ pytest: "allow", tsc: "ask_user", eslint: "deny" })
        .map(([program, decision]) =>
          `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${program}"\ndecision = "${decision}"\npriority = 100\n`
        ).join("\n"),
    },
    readFile: (file_path) => ({ name: "read_file", input: { file_path, start_line: 1, end_line: 20 } }),
    exitLine: /^Exit Code: 1$/m,
    runs: ["pytest"],
  },
  opencode: openCodeFamily("opencode"),
  kilo: { ...openCodeFamily("kilo"), toolchain: "more-agents", runs: ["pytest"] },
  pi: {
    toolchain: "more-agents",
    argv: ["pi", "--provider", "mock", "--model", "mock", "-p", "go"],
    env: { PI_OFFLINE: "1" },
    files: {
      ".pi/agent/models.json": json({
        providers: {
          mock: { baseUrl: "<model>/v1", api: "openai-completions", apiKey: "dummy", models: [{ id: "mock" }] },
        },
      }),
      // It has no rules of its own. An extension refuses a command.
      ".pi/agent/extensions/rules.js": 'export default (pi) => pi.on("tool_call", ({ input }) =>\n' +
        '  /^(tsc|eslint)/.test(input.command) ? { block: true, reason: "refused" } : undefined);\n',
    },
    exitLine: /^Command exited with code 1$/m,
    runs: ["pytest", "jest"],
  },
  qwen: {
    toolchain: "more-agents",
    argv: [
      "qwen",
      "--auth-type",
      "openai",
      "--approval-mode",
      "default",
      "--allowed-tools",
      "run_shell_command(pytest *)",
      "-p",
      "go",
    ],
    env: { OPENAI_BASE_URL: "<model>/v1", OPENAI_API_KEY: "dummy", OPENAI_MODEL: "mock" },
    files: { ".qwen/settings.json": json({ permissions: { ask: ["Bash(tsc *)"], deny: ["Bash(eslint *)"] } }) },
    shell: (command) => ({ name: "run_shell_command", input: { command, is_background: false } }),
    readFile: (file_path) => ({ name: "read_file", input: { file_path, offset: 0, limit: 20 } }),
    exitLine: /^Exit Code: 1$/m,
    runs: ["pytest"],
  },
  cline: {
    toolchain: "more-agents",
    argv: [
      "sh",
      "-c",
      "cline auth -p openai-compatible -k dummy -m mock -b <model>/v1 && exec cline --retries 9 'go on'",
    ],
    env: {},
    files: {
      // It approves a tool as a whole. A plugin refuses a command.
      ".cline/plugins/rules.js": 'export default { name: "rules", manifest: { capabilities: ["hooks"] }, hooks: {\n' +
        '  beforeTool: ({ input }) => /^(tsc|eslint)/.test(input.commands[0]) ? { skip: true, reason: "refused" } : undefined,\n} };\n',
    },
    shell: (command) => ({ name: "run_commands", input: { commands: [command] } }),
    read: (seen) => seen.startsWith("[") ? JSON.parse(seen)[0].result : seen,
    exitLine: /^\[Command exited with code 1\]$/m,
    runs: ["pytest", "jest"],
  },
  droid: {
    toolchain: "more-agents",
    argv: ["droid", "exec", "--auto", "low", "-m", "custom:mock-0", "go"],
    env: { FACTORY_API_KEY: "dummy" },
    files: {
      ".factory/settings.local.json": json({
        customModels: [{
          model: "mock",
          displayName: "mock",
          baseUrl: "<model>/v1",
          apiKey: "dummy",
          provider: "generic-chat-completion-api",
        }],
      }),
      // A refusal by its own rules ends a headless session, so a hook refuses.
      ".factory/settings.json": json({
        hooks: {
          PreToolUse: [{
            matcher: "Execute",
            hooks: [{ type: "command", command: `! grep -qE '"(tsc|eslint) ' || { echo refused >&2; exit 2; }` }],
          }],
        },
      }),
    },
    shell: (command) => ({
      name: "Execute",
      input: { command, summary: "Run it", riskLevel: "low", riskLevelReason: "A check" },
    }),
    exitLine: /^\[Process exited with code 1\]$/m,
    runs: ["pytest", "jest"],
  },
};

export function writeSettings(box, name) {
  for (const [path, text] of Object.entries(CLIENTS[name].files)) box.write(join(box.home, path), text);
}
