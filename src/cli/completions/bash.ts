import type { Completions } from "./flatten-commands.ts";
import { chooseOffers, walkWords } from "./walk-words.ts";

/** A wrapped command gets its own completions where the bash-completion package is loaded. */
export function bashScript(commands: Completions[]): string {
  return `_cartoon() {
  local current=\${COMP_WORDS[COMP_CWORD]} index
  local -a typed=() places=()
  # bash makes three words of --flag=value.
  for ((index = 1; index < COMP_CWORD; index++)); do
    [[ \${COMP_WORDS[index]} == = ]] || typed+=("\${COMP_WORDS[index]}") places+=("$index")
  done
  [[ $current != = ]] || current=
${walkWords(commands)}
  COMPREPLY=()
  if [[ -z $node ]]; then
    if declare -F _command_offset >/dev/null; then
      _command_offset "\${places[skipped]:-$COMP_CWORD}"
    elif [[ -z \${places[skipped]-} ]]; then
      COMPREPLY=($(compgen -c -- "$current"))
    fi
    return 0
  fi
${chooseOffers(commands, ({ word }) => word)}
  if [[ -n $flag ]]; then
    COMPREPLY=($(compgen -W "\${choices[*]-}" -- "$current"))
  elif [[ $current == -* ]]; then
    COMPREPLY=($(compgen -W "\${flags[*]}" -- "$current"))
  elif [[ $node == cartoon && -n $current && $current != */* ]]; then
    COMPREPLY=($(compgen -c -W "\${subcommands[*]}" -- "$current"))
  else
    COMPREPLY=($(compgen -W "\${subcommands[*]-}" -- "$current"))
  fi
  return 0
}
complete -o default -F _cartoon cartoon
`;
}
