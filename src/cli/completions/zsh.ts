import type { Completions } from "./flatten-commands.ts";
import { chooseOffers, walkWords } from "./walk-words.ts";

/** It works both evaluated and as the file `_cartoon` on the `fpath`. */
export function zshScript(commands: Completions[]): string {
  return `#compdef cartoon
_cartoon() {
  local -a typed
  typed=(\${words[2,CURRENT-1]})
${walkWords(commands)}
  if [[ -z $node ]]; then
    shift $((skipped + 1)) words
    ((CURRENT -= skipped + 1))
    _normal
    return
  fi
  if [[ -z $flag && $PREFIX == --*=* ]]; then
    flag=\${PREFIX%%=*}
    compset -P 1 '*='
  fi
${chooseOffers(commands, ({ word, help }) => `${word}:${help}`)}
  if [[ -n $flag ]]; then
    if (($#choices)); then compadd -a choices; else _files; fi
  elif [[ $PREFIX == -* ]]; then
    _describe flag flags
  elif [[ $node == cartoon && -n $PREFIX ]]; then
    _describe subcommand subcommands
    _command_names -e
  else
    _describe subcommand subcommands || _files
  fi
}
if [[ $funcstack[1] == _cartoon ]]; then _cartoon "$@"; else compdef _cartoon cartoon; fi
`;
}
