import { loadConfig } from "../../config/load-config.ts";
import { configFile } from "../../config/paths.ts";
import { shellQuote } from "../../text/shell-quote.ts";
import { ownCommand } from "../own-command.ts";
import { wrapRules } from "../wrap/wrap-rules.ts";
import { CORE_FUNCTIONS } from "./core-functions.ts";
import { decisionFunction } from "./decision-function.ts";
import { PIPE_FUNCTIONS } from "./pipe-functions.ts";
import type { ShellAgent } from "./shell-agent.ts";

export const FUNCTIONS_HEADER = "# cartoon's shell functions, for bash and zsh. This file is generated.";

/** Only such a name can be a function's. Any other would be read as shell syntax. */
const FUNCTION_NAME = /^[\w./][\w.+/-]*$/;
const PYTHONS = ["python3", ...Array.from({ length: 8 }, (_, minor) => `python3.${minor + 8}`)];

/** Folders that projects call their tools from. Each has its functions defined only where a command line names it. */
const TOOL_FOLDERS = ["node_modules/.bin/", ".venv/bin/", "venv/bin/", "vendor/bin/", "bin/"];

/** The text that gives a shell the functions. With `path`, it writes itself there again when the configuration changes. */
export async function shellFunctions(agent: ShellAgent, path?: string): Promise<string> {
  const config = await loadConfig();
  const rules = wrapRules(config);
  const programs = [...rules.programs, ...PYTHONS].filter((name) => FUNCTION_NAME.test(name));
  const added = programs.filter((name) => [...config.commands.keys()].some((key) => key.split(" ")[0] === name));
  const scripts = ["gradlew", "mvnw", ...added.map((name) => name.replace(/^\.\//, ""))];
  const own = ownCommand().map(shellQuote);
  const [file, source] = [shellQuote(path ?? ""), shellQuote(configFile())];
  const refresh = `
  if [ ${source} -nt ${file} ] && [ -w ${file} ] && [ -z "\${__cartoon_refreshed-}" ] && __cartoon_is_on; then
    local __cartoon_refreshed=1 CARTOON_BASH_ENV=
    __cartoon_self shim refresh ${agent} ${file} </dev/null >/dev/null 2>&1 && . ${file} && return
  fi`;

  return `${FUNCTIONS_HEADER}
[ ! -r "\${CARTOON_BASH_ENV-}" ] || . "$CARTOON_BASH_ENV"

# They are for the agent's own shell. A shell that it starts finds CARTOON_SHELL set, and gets none.
if case \${CARTOON_SHELL:-$$:} in "$$":*) [ -n "\${BASH_VERSION-}\${ZSH_VERSION-}" ] ;; *) false ;; esac; then

__cartoon_is_there() { [ -x ${own[0]} ]${own.length > 1 ? ` && [ -e ${own.at(-1)} ]` : ""}; }
__cartoon_self() { builtin command ${own.join(" ")} "$@"; }

${decisionFunction(rules)}

${CORE_FUNCTIONS}

${PIPE_FUNCTIONS}

__cartoon_load() {
  local __cartoon_line="\${BASH_EXECUTION_STRING-}\${ZSH_EXECUTION_STRING-}" __cartoon_jobs= __cartoon_folder
  local __cartoon_prologue='{ local - && set +afx || :; } 2>/dev/null' __cartoon_in __cartoon_out __cartoon_err
  if [ -n "\${ZSH_VERSION-}" ]; then
    __cartoon_prologue='{ setopt local_options no_xtrace no_all_export glob no_ksh_arrays; } 2>/dev/null'
    set -- "\${ZSH_SCRIPT-}"
  else
    [ -o posix ] && return
    case $- in *[csi]*) set -- '' ;; *) set -- "$0" ;; esac
  fi
  if [ -n "$1" ]; then
    # Not in a script that the agent's shell has become, nor in one on a terminal, which may be starting the agent.
    [ -z "\${CARTOON_SHELL-}" ] && [ ! -t 1 ] || return
    [ ! -f "$1" ] || __cartoon_line=$(<"$1")
  fi${path ? refresh : ""}
  if [ -z "\${CARTOON_SHELL-}" ]; then
    __cartoon_identify || return
    export CARTOON_SHELL="$$:$__cartoon_out:$__cartoon_err"
  fi
  __cartoon_shell=$CARTOON_SHELL __cartoon_agent=${agent} __cartoon_names=\${__cartoon_names-}
  __cartoon_notes=\${TMPDIR:-/tmp}/cartoon-pipes-$EUID
  case $__cartoon_line in *'$!'*|*'\${!}'*|*kill*' %'*|*'jobs -'*) __cartoon_jobs=\${__cartoon_line%'$!'*} ;; esac

  set -- ${programs.join(" ")}
  __cartoon_define __cartoon_run '' "$@" ${scripts.join(" ")}
  __cartoon_define __cartoon_run ./ ${scripts.join(" ")}
  for __cartoon_folder in ${TOOL_FOLDERS.flatMap((folder) => [folder, `./${folder}`]).join(" ")}; do
    case " \${__cartoon_line:-$__cartoon_folder}" in *[!A-Za-z0-9./_]"$__cartoon_folder"*)
      __cartoon_define __cartoon_run "$__cartoon_folder" "$@" ;;
    esac
  done
  # In a group or a loop, several commands share what comes through the pipe.
  case $__cartoon_line in
    *[!\\|]\\|[\\({]*|*[!\\|]'| '[\\({]*|*'| while '*) ;;
    *) [ ! -d /proc/self/fd ] || __cartoon_define __cartoon_cut '' tail head ;;
  esac
  __cartoon_define __cartoon_command '' command
  __cartoon_define __cartoon_look_up '' type \${ZSH_VERSION:+which} \${ZSH_VERSION:+whence}
}

__cartoon_load || :
fi
`;
}
