import { shellQuote } from "../../text/shell-quote.ts";
import { HEAD_ARGUMENTS, type WrapRules } from "../wrap/wrap-rules.ts";

/** The patterns of a `case` branch. */
function anyOf(patterns: readonly string[]): string {
  return patterns.map((pattern) => pattern.split("*").map((text) => text && shellQuote(text)).join("*")).join("|");
}

/** `__cartoon_wanted`: whether its arguments are a dev-loop command. It is `wrappedHead` in shell code. */
export function decisionFunction(rules: WrapRules): string {
  return `__cartoon_wanted() {
  local IFS=' ' program="\${1##*/}" head unread
  program=\${program%%@*}
  case $program in python*[!0-9.]*) ;; python*) program=python ;; esac
  shift
  case "$program: $* " in ${anyOf(rules.refused)}) return 1 ;; esac
  head="$program: "
  unread=$(($# > ${HEAD_ARGUMENTS} ? $# - ${HEAD_ARGUMENTS} : 0))
  while [ $# -gt $unread ]; do
    case $1 in
      [-+]*|*=*)
        case $program:$1 in
          ${anyOf(rules.valued)}) [ $# -eq 1 ] || shift ;;
          ${anyOf(rules.telling)}) head="$head$1 " ;;
        esac ;;
      *)
        case $head in
          ${anyOf(rules.launchers)}) __cartoon_wanted "$@"; return ;;
          ${anyOf(rules.maybeLaunchers)}) __cartoon_wanted "$@" && return ;;
        esac
        case $head in ${anyOf(rules.beforeTask)})
          case $1 in ${anyOf(rules.refusedTasks)}) return 1 ;; esac ;;
        esac
        head="$head$1 " ;;
    esac
    shift
  done
  case $head in ${anyOf(rules.wanted)}) return 0 ;; esac
  return 1
}`;
}
