// The shell code that an agent's shell loads before its command line. It has to work in bash 3.2 and in zsh.
import { shellQuote } from "../../text/shell-quote.ts";

/** Whom a startup file is for: one of the agents that get one by default, or any. */
export const SHELL_AGENTS = ["claude", "codex", "droid", "any"] as const;
export type ShellAgent = typeof SHELL_AGENTS[number];

/** How every file of shell code that cartoon has ever written starts. */
export const STARTUP_HEADER = "# cartoon's shell ";

/** The value of CARTOON_SHELL under a script, whose shells may print for the script and not for an agent. */
export const IN_SCRIPT = "script";

/** The bash scripts through which pyenv, rbenv, nodenv and asdf start a program. */
const VERSION_MANAGERS = "*/shims/*|*/pyenv|*/rbenv|*/nodenv|*/asdf|*/*env-exec";

/** Less output than this does not start the binary, because a report would save too little. */
export const SMALL_BYTES = 400;
export const SMALL_SEARCH_BYTES = 2000;

/** A longer line is not looked at in the shell, where replacing text takes quadratic time. */
const SHORT_LINE_BYTES = 2000;

/**
 * The commonest programs that only show or search files. They are a shortcut: a line of these alone spares the binary,
 * whose plan judges every other line.
 */
export const VIEWERS = "cd|cat|sed|head|tail|nl|awk|cut|sort|uniq|tr|wc|ls|pwd|echo|diff|git (diff|show|log|blame)";
export const SEARCHERS = "(git |xargs )?grep|rg|find";

// POSIX regular expressions, which both shells match without a fork.
const ARGUMENTS = `( ([^;&|()'"\\\n]|\\\\.|>&|'[^']*'|"([^"\\]|\\\\.)*")*)?`;
const LOOKS_ONLY = `^((${VIEWERS}|${SEARCHERS})${ARGUMENTS}((;|&&|[|][|]?|\n) *|$))+$`;
const HAS_FILTER = "[|]&?[[:space:]]*(tail|head|[ef]?grep|rg)([^[:alnum:]]|$)";
const TAKES_OVER_SHELL = "(^|[;&|({[:space:]])(trap|exec|ulimit|set -[a-z]*v|set -o verbose)([^[:alnum:]_./-]|$)";

/**
 * Sets `__cartoon_route`, which stays empty for a line that runs bare:
 * - `swap`: the line runs here, and its output file is replaced at the end.
 * - `exec`: cartoon takes this process's place and runs the line in a new shell.
 * - `search`: a new shell runs the line, and only long output goes to cartoon.
 */
const CHOOSE = `__cartoon_choose() {
  [ -z "\${ZSH_VERSION-}" ] || emulate -L zsh
  local LC_ALL=C MATCH MBEGIN MEND match mbegin mend line="$__cartoon_script" before pattern kind=program
  [ -n "$line" ] && [ -x "$__cartoon_binary" ] && [ ! -t 1 ] && [ . -ef "$PWD" ] || return
  # Bun acts on its two variables before any code of cartoon runs.
  [ -z "\${CARTOON_NO_WRAP-}\${CARTOON_NO_SHIM-}\${BUN_BE_BUN-}\${BUN_OPTIONS-}" ] || return
  case $__cartoon_flags in *[aivxrp]*) return ;; esac

  # Claude Code's script has the line in quotes, between its own steps.
  case $line in *" && eval "*"pwd -P >"*) __cartoon_in_claude=1
    before=\${line%%" && eval '"*}
    line=\${line:\${#before}}
    line=\${line#" && eval '"}
    line=\${line%"'"*"pwd -P >"*}
    pattern="'\\"'\\"'" before="'"
    [ \${#line} -gt ${SHORT_LINE_BYTES} ] || line=\${line//$pattern/$before}
  esac

  pattern=${shellQuote(LOOKS_ONLY)}
  if [ \${#line} -le ${SHORT_LINE_BYTES} ] && [[ $line =~ $pattern ]]; then
    case " $line" in *tail\\ -[fF]*) return ;; *grep\\ *|*\\ rg\\ *|*\\ find\\ *) kind=search ;; *) return ;; esac
    __cartoon_small=${SMALL_SEARCH_BYTES}
  else
    pattern=${shellQuote(HAS_FILTER)}
    case $line in *\\|*) [[ $line =~ $pattern ]] && kind=filter ;; esac
  fi

  if [ -n "$__cartoon_in_claude" ] && [ -f /dev/fd/1 ] && ! { [ $kind = filter ] && __cartoon_can_restart; }; then
    pattern=${shellQuote(TAKES_OVER_SHELL)}
    case $line in *trap*|*exec*|*ulimit*|*set\\ -*) [[ $line =~ $pattern ]] && return ;; esac
    case $__cartoon_script in *"trap "*EXIT*) return ;; esac
    [ ! -s /dev/fd/1 ] || return
    # Code that the line loads could send stdout to a file of the user's.
    case " $line" in *source\\ *|*[[:space:]\\;\\&]". "*|*eval\\ *) __cartoon_describe; __cartoon_inode=$__cartoon_found ;; esac
    __cartoon_route=swap
  elif ! __cartoon_can_restart; then
    return
  elif [ $kind = search ]; then
    # A second shell is worth its time only for hits in many files.
    case $line in *"| head"|*"| head -"[0-9]|*"| head -"[12][0-9]|*"| wc"*) return ;; esac
    case " $line" in *\\ rg\\ *|*\\ find\\ *|*git\\ grep*|*\\ -[rR]*|*\\ -[a-zA-Z][rR]*|*\\ -[a-zA-Z][a-zA-Z][rR]*|*--rec*|*\\**)
      __cartoon_route=search
    esac
  else
    # The agent itself talks to a server that it starts, and must get each message as it is.
    case $line in *mcp*|*stdio*|*lsp*) [ -p /dev/fd/0 ] || [ -S /dev/fd/0 ] && return ;; esac
    __cartoon_route=exec
  fi
}`;

/** A new shell runs the whole script, so nothing of it may have run yet but the loading of files. */
const RESTART = `__cartoon_can_restart() {
  if [ $__cartoon_agent = claude ]; then
    case $__cartoon_in_claude$__cartoon_script in 1*|"source "*|". "*) ;; *) return 1 ;; esac
  elif [ -n "\${ZSH_VERSION-}" ]; then
    case $ZSH_EVAL_CONTEXT in cmdarg*) return 1 ;; esac
  else
    case \${__cartoon_loader:+loaded}:$__cartoon_script in :*|*shims.sh*|*"shim print"*) return 1 ;; esac
  fi
  if [ -n "\${ZSH_VERSION-}" ]; then
    case $ZSH_ARGZERO in zsh|*/zsh) ;; *) return 1 ;; esac
  else
    [ -x "$BASH" ] && [ ! -o posix ] || return
    # bash 3 gets its arguments only after this file.
    case $__cartoon_agent$BASH_VERSION:$__cartoon_script in any3.*\\$[1-9@*#]*|any3.*\\$\\{[1-9@*#]*) return 1 ;; esac
  fi
}

# Sets __cartoon_shell to the words that start a shell like this one. Claude Code's script sets its own options.
__cartoon_copy_shell() {
  local name IFS=$' :\\n'
  if [ -n "\${ZSH_VERSION-}" ]; then
    __cartoon_shell=("$ZSH_ARGZERO")
    for name in $(setopt); do
      case $__cartoon_in_claude$name in 1login) __cartoon_shell+=(-l) ;; 1*|nohashdirs) ;; *) __cartoon_shell+=(-o $name) ;; esac
    done
    __cartoon_shell+=(-c "$__cartoon_script" "$ZSH_ARGZERO" "$@")
    return
  fi
  __cartoon_shell=("$BASH")
  if shopt -q login_shell; then __cartoon_shell+=(--noprofile -l); fi
  for name in $SHELLOPTS; do
    case $__cartoon_in_claude$name in 1*|braceexpand|hashall|interactive-comments) ;; *) __cartoon_shell+=(-o $name) ;; esac
  done
  for name in \${BASHOPTS-}; do
    case $__cartoon_in_claude$name in 1*) ;; *glob|globstar|inherit_errexit|lastpipe|nocasematch|xpg_echo) __cartoon_shell+=(-O $name) ;; esac
  done
  __cartoon_shell+=(-c "$__cartoon_script" "$0" \${1+"$@"})
}

# A login bash has read its profile, which must not run twice. The new shell loads what that left.
__cartoon_pass_profile() {
  local __cartoon_state __cartoon_name
  __cartoon_state=$(
    unset -f \${__cartoon_functions[*]}
    echo 'exec 219<&-; unset BASH_ENV; {'
    shopt -p
    alias -p
    for __cartoon_name in $(compgen -v); do
      case $__cartoon_name in
        (__cartoon*|BASH*|_|*ID|EPOCH*|FUNCNAME|GROUPS|DIRSTACK|HISTCMD|LINENO|PIPESTATUS|*RANDOM|SECONDS|SHELLOPTS|SHLVL) ;;
        (*) declare -p "$__cartoon_name" 2>/dev/null ;;
      esac
    done
    echo '} 2>/dev/null'
    declare -f
    [ -z "\${BASH_ENV-}" ] || printf 'export BASH_ENV=%q; [ ! -r "$BASH_ENV" ] || . "$BASH_ENV"\\n' "$BASH_ENV"
  )
  { command exec 219<<<"$__cartoon_state"; } 2>/dev/null && export BASH_ENV=/dev/fd/219
}

# Prints the start of stdin if that is all of it, and otherwise gives everything to cartoon.
__cartoon_read_search() {
  local start length
  if __cartoon_read_start; then
    { printf %s "$start"; [ $length -eq $__cartoon_small ] || printf '\\0'; command -p cat; } |
      "\${__cartoon_self[@]}" shim read $__cartoon_agent "$__cartoon_script"
  else
    printf %s "$start"
  fi
}`;

/** Without /proc, stdout cannot be opened for reading, and cartoon has to find its path. */
const SWAP = `# Sets __cartoon_found and __cartoon_size to the inode and size of the file behind stdout.
__cartoon_describe() {
  local listing other
  { listing=$(BLOCK_SIZE=1 LS_BLOCK_SIZE=1 command -p ls -inLd /dev/fd/3 2>/dev/null); } 3>&1
  listing=\${listing#"\${listing%%[0-9]*}"}
  __cartoon_found=\${listing%% *}
  for other in inode mode links user group; do listing=\${listing#* }; listing=\${listing#"\${listing%%[! ]*}"}; done
  __cartoon_size=\${listing%% *}
}

# Reads stdin into the caller's start, up to __cartoon_small bytes or a NUL. Fails where stdin ends first.
__cartoon_read_start() {
  local LC_ALL=C
  start=
  if [ -n "\${ZSH_VERSION-}" ]; then read -r -u 0 -k $__cartoon_small start
  else TMOUT= IFS= read -r -d '' -n $__cartoon_small start
  fi && length=\${#start}
}

# Takes the shell's status, its last command and that command's last word.
__cartoon_end() {
  if [ -n "\${ZSH_VERSION-}" ]; then emulate zsh; fi
  set +aeux
  local start length file=/proc/self/fd/1
  # bash comes here when it is killed too, with the status of an earlier command.
  # Where it has read a startup file, it names that file's last command, and only the word tells that pwd -P has run.
  case $1:\${BASH_VERSION:+$2} in 0:|0:pwd\\ *|0:exit*) ;; 0:*) [ "$3" = -P ] || return ;; esac
  if [ -r $file ]; then __cartoon_read_start <$file || return
  else file=; __cartoon_describe; [ "$__cartoon_size" -ge $__cartoon_small ] || return
  fi
  if [ -n "$__cartoon_inode" ]; then __cartoon_describe; [ "$__cartoon_found" = "$__cartoon_inode" ] || return; fi
  [ . -ef "$PWD" ] && [ -z "\${CARTOON_NO_WRAP-}\${CARTOON_NO_SHIM-}" ] || return
  unset BUN_BE_BUN BUN_OPTIONS
  # The archive is where the agent's next command will look for it.
  export "\${__cartoon_folders[@]}"
  "\${__cartoon_self[@]}" shim swap claude "$__cartoon_script" $1 "$file" </dev/null
}`;

const OWN_STARTUP_FILE = `
# The user's own BASH_ENV, which this file has displaced.
__cartoon_own=\${__cartoon_own-\${CARTOON_BASH_ENV-}}
[ -z "\${BASH_VERSION-}" ] || [ ! -r "$__cartoon_own" ] || . "$__cartoon_own"
`;

const START_FUNCTIONS = ["choose", "can_restart", "copy_shell", "pass_profile", "read_search"];
const END_FUNCTIONS = ["describe", "read_start", "end"];
const prefixed = (names: string[]) => names.map((name) => `__cartoon_${name}`).join(" ");

/** The startup file's text. `own` is the words that start cartoon. */
export function startupScript(agent: ShellAgent, own: readonly string[]): string {
  // Only Claude Code's own shell loads its file, so a mark from another session does not count there.
  const isOutermost = agent === "claude"
    ? `[ "\${CARTOON_SHELL-}" != "\${CLAUDE_CODE_SESSION_ID:-1}" ]`
    : `[ -z "\${CARTOON_SHELL-}" ]`;
  // A script on a terminal may be starting the agent, and a version manager only stands for the program that it starts.
  const launcher = agent === "any"
    ? `\n  '') case $0 in ${VERSION_MANAGERS}) ;; *) [ -t 1 ] || export CARTOON_SHELL=${IN_SCRIPT} ;; esac ;;`
    : "";
  return `${STARTUP_HEADER}startup file, for bash and zsh. This file is generated.
{ [ -n "\${BASH_VERSION-}\${ZSH_VERSION-}" ] || return 0; __cartoon_flags=$-; set +avx; } 2>/dev/null
__cartoon_route=

# Only the agent's own line is handled. A shell that the line starts finds CARTOON_SHELL set.
if ${isOutermost}; then
__cartoon_agent=${agent} __cartoon_binary=${shellQuote(own.at(-1)!)} __cartoon_small=${SMALL_BYTES}
__cartoon_script=\${BASH_EXECUTION_STRING-}\${ZSH_EXECUTION_STRING-} __cartoon_loader=\${BASH_ENV-}
__cartoon_in_claude= __cartoon_inode= __cartoon_shell=
__cartoon_self=(${own.map(shellQuote).join(" ")})
__cartoon_functions=(${prefixed([...START_FUNCTIONS, ...END_FUNCTIONS])})

${CHOOSE}

${RESTART}

${SWAP}

case $__cartoon_script in
  # An agent is saving or listing its shell's state, or Codex is loading that and will start a second shell for the line.
  *"# Snapshot file"*|*"--- claude-code-env-keys ---"*|*/shell_snapshots/*"exec '"*) ;;${launcher}
  *)
    export CARTOON_SHELL="\${CLAUDE_CODE_SESSION_ID:-1}"
    __cartoon_choose 2>/dev/null || :
    case \${BASH_ENV-} in */cartoon/*.sh)
      if [ -n "\${CARTOON_BASH_ENV-}" ]; then BASH_ENV=$CARTOON_BASH_ENV; else unset BASH_ENV; fi
      __cartoon_own=\${CARTOON_BASH_ENV-}
      unset CARTOON_BASH_ENV
    esac ;;
esac

case $__cartoon_route in exec|search)
  __cartoon_copy_shell \${1+"$@"}
  if [ -n "\${BASH_VERSION-}" ] && shopt -q login_shell; then __cartoon_pass_profile || __cartoon_route=; fi
esac
case $__cartoon_route in
  exec) exec "\${__cartoon_self[@]}" shim line $__cartoon_agent "\${__cartoon_shell[@]}" ;;
  search)
    set +e -o pipefail
    if [ /dev/fd/1 -ef /dev/fd/2 ]; then "\${__cartoon_shell[@]}" 2>&1 | __cartoon_read_search
    else "\${__cartoon_shell[@]}" | __cartoon_read_search
    fi
    exit ;;
  swap)
    __cartoon_folders=("HOME=\${HOME-}" "TMPDIR=\${TMPDIR-}" "XDG_CONFIG_HOME=\${XDG_CONFIG_HOME-}" "XDG_STATE_HOME=\${XDG_STATE_HOME-}")
    trap '{ __cartoon_end "$?" "\${BASH_COMMAND-}" "\${_-}" || :; } 2>/dev/null' EXIT
    unset -f ${prefixed(START_FUNCTIONS)} ;;
  *)
    unset -f "\${__cartoon_functions[@]}"
    unset __cartoon_script __cartoon_self __cartoon_small __cartoon_inode ;;
esac
unset __cartoon_agent __cartoon_binary __cartoon_loader __cartoon_in_claude __cartoon_functions __cartoon_shell
fi
${agent === "claude" ? "" : OWN_STARTUP_FILE}
unset __cartoon_route __cartoon_own
{ case $__cartoon_flags in *[avx]*) set -\${__cartoon_flags//[!avx]/} ;; esac; unset __cartoon_flags; } 2>/dev/null
`;
}
