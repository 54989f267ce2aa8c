/** Prints the device and inode behind each path. */
const IDENTIFY = process.platform === "linux" || process.platform === "win32" ? "stat -L -c %d.%i" : "stat -L -f %d.%i";

/**
 * The shell code that runs a command, wrapped or not. It keeps no descriptor open, since a background process would
 * inherit that and keep the agent waiting: the agent's streams are known by their inodes instead.
 */
export const CORE_FUNCTIONS = `# Runs a standard utility, whatever the PATH is.
__cartoon_utility() { PATH=/usr/bin:/bin:\${PATH-} builtin command "$@" 2>/dev/null; }

# Names what stdin, stdout and stderr lead to.
__cartoon_identify() {
  [ -e /dev/fd/1 ] && [ -e /dev/fd/2 ] || return
  local __cartoon_ids __cartoon_input=/dev/null
  [ ! -p /dev/fd/0 ] || __cartoon_input=/dev/fd/0
  { __cartoon_ids=$(__cartoon_utility ${IDENTIFY} $__cartoon_input /dev/fd/3 /dev/fd/4); } 3>&1 4>&2 || return
  __cartoon_in=\${__cartoon_ids%%$'\\n'*} __cartoon_ids=\${__cartoon_ids#*$'\\n'}
  __cartoon_out=\${__cartoon_ids%$'\\n'*} __cartoon_err=\${__cartoon_ids#*$'\\n'}
}

__cartoon_is_agent() { case :\${__cartoon_shell#*:}: in *:$1:*) return 0 ;; esac; return 1; }

# Bun acts on its two variables before any code of cartoon runs.
__cartoon_is_on() {
  [ -z "\${CARTOON_NO_WRAP-}\${CARTOON_NO_SHIM-}\${BUN_BE_BUN-}\${BUN_OPTIONS-}" ] && __cartoon_is_there
}

__cartoon_exists() {
  if [ -n "\${ZSH_VERSION-}" ]; then builtin whence -p -- "$1"; else builtin type -P -- "$1"; fi >/dev/null
}

# Runs a command as it would run without these functions. The shell's own error would name this file.
__cartoon_bare() {
  if [ "$1" != "\${1#*/}" ] || __cartoon_exists "$1" ||
    typeset -f command_not_found_handle >/dev/null || typeset -f command_not_found_handler >/dev/null; then
    builtin command "$@"
    return
  elif [ -n "\${ZSH_VERSION-}" ]; then
    printf '%s: command not found: %s\\n' "\${funcfiletrace[-1]}" "$1" >&2
  else
    local __cartoon_top=$((\${#BASH_LINENO[@]} - 1))
    [ "\${FUNCNAME[__cartoon_top]}" != main ] || __cartoon_top=$((__cartoon_top - 1))
    printf '%s: line %s: %s: command not found\\n' "$0" "\${BASH_LINENO[__cartoon_top]}" "$1" >&2
  fi
  return 127
}

# For a redirected stderr, into which bash would write its own notice of a command that a signal killed.
__cartoon_unannounced() {
  if [ -n "\${ZSH_VERSION-}" ] || __cartoon_is_agent "$__cartoon_err"; then builtin command "$@"
  else eval '{ (builtin exec -- "$@" 2>&217 217>&-); } 217>&2 2>/dev/null'
  fi
}

__cartoon_run() {
  local __cartoon_in __cartoon_out __cartoon_err
  if ! { __cartoon_is_on && __cartoon_wanted "$@" && __cartoon_exists "$1" && __cartoon_identify; }; then
    __cartoon_bare "$@"
  elif __cartoon_is_agent "$__cartoon_out" && __cartoon_is_agent "$__cartoon_err"; then
    __cartoon_self shim run "$__cartoon_agent" "$@"
  elif ! __cartoon_is_agent "$__cartoon_out" && [ -p /dev/fd/1 ] && __cartoon_has_notes; then
    __cartoon_run_noted "$@"
  else
    __cartoon_unannounced "$@"
  fi
}

# Asks a builtin where a program is, without these functions in the way.
__cartoon_look_up() (
  eval "unset -f $__cartoon_names" 2>/dev/null || :
  builtin "$@"
)

__cartoon_command() {
  case \${2-} in
    -[vV]|-p[vV]|-[vV]p) __cartoon_look_up "$@" ;;
    *) builtin "$@" ;;
  esac
}

# Makes each name a function that calls $1, unless the user has one. A function in the background is a subshell, so
# \`kill $!\` would miss the program: the names in a command line that manages jobs stay as they are.
# With \`|| return\`, only the caller sees a failure for \`set -e\` and the ERR trap.
__cartoon_define() {
  local __cartoon_action=$1 __cartoon_prefix=$2 __cartoon_name
  shift 2
  for __cartoon_name in "$@"; do
    __cartoon_name=$__cartoon_prefix$__cartoon_name
    case $__cartoon_jobs in *"$__cartoon_name"*) continue ;; esac
    typeset -f "$__cartoon_name" >/dev/null && continue
    eval "function $__cartoon_name { $__cartoon_prologue; $__cartoon_action '$__cartoon_name' \\"\\$@\\" || return; }"
    __cartoon_names="$__cartoon_names $__cartoon_name"
  done
}`;
