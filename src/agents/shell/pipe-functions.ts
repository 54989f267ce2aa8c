/**
 * The shell code behind `pytest | tail -30`. The tool runs raw and leaves a note under its pipe's name, which
 * `take-note.ts` reads. A `tail` or `head` that finds a note for its own stdin hands over to cartoon.
 */
export const PIPE_FUNCTIONS = `# Only Linux gives both ends of a pipe one name.
__cartoon_has_notes() {
  [ -d /proc/self/fd ] || return
  [ -d "$__cartoon_notes" ] || __cartoon_utility mkdir -p -m 700 "$__cartoon_notes"
  [ -O "$__cartoon_notes" ] && [ -w "$__cartoon_notes" ] && [ ! -L "$__cartoon_notes" ]
}

__cartoon_run_noted() {
  local __cartoon_note="$__cartoon_notes/$$-$__cartoon_out" __cartoon_status=0
  { printf '%s\\0' "$PWD" $# "$@" >>"$__cartoon_note" && __cartoon_sweep; } 2>/dev/null || :
  __cartoon_unannounced "$@" || __cartoon_status=$?
  { [ ! -e "$__cartoon_note" ] || printf '%s\\0' $__cartoon_status >>"$__cartoon_note"; } 2>/dev/null || :
  return $__cartoon_status
}

# Removes the notes that no tail read, once their shell has ended.
__cartoon_sweep() {
  local note shell
  for note in "$__cartoon_notes"/*-*; do
    shell=\${note##*/}
    [ -d "/proc/\${shell%-*}" ] || __cartoon_utility rm -f "$note"
  done
}

# Whether the arguments only give a number of lines.
__cartoon_is_plain_cut() {
  case $#:\${1-} in
    0:) __cartoon_lines=10 ;;
    1:--lines=*) __cartoon_lines=\${1#*=} ;;
    1:-n*) __cartoon_lines=\${1#-n} ;;
    1:-*) __cartoon_lines=\${1#-} ;;
    2:-n|2:--lines) __cartoon_lines=$2 ;;
    *) return 1 ;;
  esac
  case $__cartoon_lines in ''|0*|*[!0-9]*) return 1 ;; esac
}

# A note is written before the tool prints, so there is none to wait for once the pipe has data or has ended.
__cartoon_await_note() {
  local __cartoon_tries=0
  if [ -n "\${ZSH_VERSION-}" ]; then
    zmodload zsh/zselect 2>/dev/null && zselect -a __cartoon_ready -r 0
  else
    until [ -e "$1" ] || builtin read -t 0 || [ $((__cartoon_tries += 1)) -gt 200 ]; do
      if [ $__cartoon_tries -lt 50 ]; then __cartoon_utility sleep 0.005; else __cartoon_utility sleep 0.1; fi
    done
  fi
  [ -f "$1" ]
}

__cartoon_cut() {
  local __cartoon_program=$1 __cartoon_lines __cartoon_in __cartoon_out __cartoon_err
  shift
  if [ -p /dev/fd/0 ] && __cartoon_is_plain_cut "$@" && __cartoon_is_on && __cartoon_exists "$__cartoon_program" &&
    __cartoon_identify && __cartoon_is_agent "$__cartoon_out" &&
    __cartoon_await_note "$__cartoon_notes/$$-$__cartoon_in" && __cartoon_has_notes; then
    __cartoon_self shim cut "$__cartoon_agent" "$__cartoon_notes/$$-$__cartoon_in" "$__cartoon_program" "$__cartoon_lines"
  else
    __cartoon_bare "$__cartoon_program" "$@"
  fi
}`;
