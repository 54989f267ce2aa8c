import { existsSync, readdirSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { dialectOf } from "../../shell/shells.ts";
import { digest } from "../../store/digest.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import type { Install } from "../agent.ts";
import { readState } from "../settings/apply-edit.ts";
import { codexEdit } from "../settings/codex-variables.ts";
import { type Edit, ownFile } from "../settings/edit.ts";
import { bashEnvValue, checkStartup, startupFile } from "./startup-file.ts";
import { STARTUP_HEADER } from "./startup-script.ts";

const PROJECT_FILE = "codex-project.sh";

/** bash expands this for each user, and does without a file that is missing. zsh would take it as it stands. */
const PROJECT_BASH_ENV = `\${XDG_CONFIG_HOME:-$HOME/.config}/cartoon/${PROJECT_FILE}`;

/** Codex's configuration, the startup file, and for the user's own configuration a `.zshenv` that loads it. */
export function codexEdits({ folder, project }: Pick<Install, "folder" | "project">): Edit[] {
  const config = join(folder, "config.toml");
  if (project) return [codexEdit(config, { BASH_ENV: PROJECT_BASH_ENV }), ...projectFiles(folder)];
  const startup = startupFile("codex", `codex-${digest(folder).slice(0, 16)}.sh`);
  const zshFolder = startup.path.slice(0, -".sh".length);
  const settings = codexEdit(config, { BASH_ENV: bashEnvValue(startup.path), ZDOTDIR: zshFolder });
  return [settings, startup, zshenv(zshFolder, startup.path)];
}

/** All projects name one startup file. Each leaves a mark beside it, and the last one to be uninstalled removes it. */
function projectFiles(folder: string): Edit[] {
  const startup = startupFile("codex", PROJECT_FILE);
  const isShared = () => readdirSync(dirname(startup.path)).some((name) => name.startsWith(`${PROJECT_FILE}.`));
  const mark = `${STARTUP_HEADER}startup file is used by ${folder}\n`;
  return [
    { ...startup, isShared: () => existsSync(startup.path) && isShared() },
    ownFile(`${startup.path}.${digest(folder).slice(0, 16)}`, STARTUP_HEADER, mark),
  ];
}

/** It gives `ZDOTDIR` the user's own value back, so that zsh reads the user's files as before. */
function zshenv(folder: string, startup: string): Edit {
  const current = process.env.ZDOTDIR;
  const restore = current && current !== folder ? `ZDOTDIR=${shellQuote(current)}` : "unset ZDOTDIR";
  const content = `${STARTUP_HEADER}startup file for zsh under Codex. This file is generated.
if [ -n "\${CARTOON_ZDOTDIR-}" ]; then ZDOTDIR=$CARTOON_ZDOTDIR; else ${restore}; fi
[ ! -r ${shellQuote(startup)} ] || . ${shellQuote(startup)}
[ ! -r "\${ZDOTDIR-$HOME}/.zshenv" ] || . "\${ZDOTDIR-$HOME}/.zshenv"
# Without the mark, this shell is about to start the one that runs the line.
if [ -z "\${CARTOON_SHELL-}" ] && [[ ! -o login ]]; then export ZDOTDIR=${shellQuote(folder)}; fi
`;
  return ownFile(join(folder, ".zshenv"), STARTUP_HEADER, content);
}

/** Tries the login shell, in which Codex runs its commands. */
export function checkCodex([settings, startup, ...others]: Edit[], userFolder: string): string | undefined {
  const zsh = others.find(({ path }) => path.endsWith(".zshenv"));
  const shell = process.env.SHELL || userInfo().shell || "bash";
  const isCurrent = (edit: Edit) => readState(edit).state === "installed";
  if (dialectOf(shell) !== "zsh") {
    // The shell functions of version 0.1 work as they did, and the install is named as out of date.
    if (readState(startup).text.includes("__cartoon_define")) return undefined;
    return checkStartup(dialectOf(shell) === "bash" ? shell : "bash", { BASH_ENV: bashEnvValue(startup.path) });
  }
  if (!zsh) {
    const [own] = codexEdits({ folder: userFolder, project: false });
    return isCurrent(own) ? undefined : "zsh needs your own configuration too: `cartoon hook install --codex`";
  }
  return isCurrent(settings) ? checkStartup(shell, { ZDOTDIR: dirname(zsh.path) }) : "it does not set ZDOTDIR for zsh";
}
