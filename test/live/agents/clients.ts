import { join } from "node:path";

const json = JSON.stringify;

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
    exitLine: /^Exit Code: 1$/m,
    runs: ["pytest"],
  },
  opencode: {
    argv: ["opencode", "run", "go"],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      // It would otherwise retry for a minute to install its plugins' types.
      npm_config_offline: "true",
      OPENCODE_CONFIG_CONTENT: json({
        model: "mock/mock",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: "<model>/v1", apiKey: "dummy" },
            models: { mock: {} },
          },
        },
        permission: { bash: { "pytest*": "allow", "tsc*": "ask", "eslint*": "deny" } },
        experimental: { continue_loop_on_deny: true },
      }),
    },
    files: {},
    exitLine: /^exit: 1$/m,
    runs: ["pytest", "jest"],
  },
};

export function writeSettings(box, name) {
  for (const [path, text] of Object.entries(CLIENTS[name].files)) box.write(join(box.home, path), text);
}
