import { shellQuote } from "../../text/shell-quote.ts";
import { type Completions, type Offer, wholeWords } from "./flatten-commands.ts";

/**
 * Shell code, the same for bash and zsh, that reads the array `typed`: the words between `cartoon` and the cursor. It
 * leaves the command in `node` and, where a value is due, its flag in `flag`. Where a wrapped command has begun, `node`
 * is empty and `skipped` counts the words before it.
 */
export function walkWords(commands: Completions[]): string {
  const patterns = (kind: "subcommands" | "values") => wholeWords(commands, kind).map(shellQuote).join("|");
  return `  local node=cartoon flag= skipped=0 word
  for word in "\${typed[@]}"; do
    if [[ -n $flag ]]; then
      flag=
    else
      case "$node $word" in
        ${patterns("subcommands")}) node="$node $word" ;;
        ${patterns("values")}) flag=$word ;;
        'cartoon --') node= skipped=$((skipped + 1)); break ;;
        'cartoon -'*) ;;
        *) if [[ $node == cartoon ]]; then node=; break; fi ;;
      esac
    fi
    skipped=$((skipped + 1))
  done`;
}

/** A `case` on `$node $flag` that fills the arrays `subcommands` and `flags`, or `choices`. */
export function chooseOffers(commands: Completions[], show: (offer: Offer) => string): string {
  const array = (words: readonly string[]) => `(${words.map(shellQuote).join(" ")})`;
  const arms = commands.flatMap(({ path, subcommands, flags, values }) => [
    `${shellQuote(`${path} `)}) subcommands=${array(subcommands.map(show))} flags=${array(flags.map(show))}`,
    ...values.filter(({ choices }) => choices.length > 0)
      .map(({ word, choices }) => `${shellQuote(`${path} ${word}`)}) choices=${array(choices)}`),
  ]);
  return `  local -a subcommands flags choices
  case "$node $flag" in
${arms.map((arm) => `    ${arm} ;;`).join("\n")}
  esac`;
}
