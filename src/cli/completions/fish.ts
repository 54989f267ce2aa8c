import { type Completions, wholeWords } from "./flatten-commands.ts";

const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;

/** The walk over the typed words is that of walk-words.ts, in fish's own language. */
export function fishScript(commands: Completions[]): string {
  const patterns = (kind: "subcommands" | "values") => wholeWords(commands, kind).map(quote).join(" ");
  return `# Prints the command that the cursor is in, or "wrapped" and the words of a wrapped command.
function __cartoon_node
    set -l node cartoon
    set -l typed (commandline -opc)[2..-1]
    while set -q typed[1]
        switch "$node $typed[1]"
            case ${patterns("subcommands")}
                set node "$node $typed[1]"
            case ${patterns("values")}
                set -e typed[1]
            case 'cartoon --'
                printf '%s\\n' wrapped $typed[2..-1]
                return
            case 'cartoon -*'
            case '*'
                if test $node = cartoon
                    printf '%s\\n' wrapped $typed
                    return
                end
        end
        set -e typed[1]
    end
    echo $node
end

function __cartoon_in
    test (__cartoon_node)[1] = $argv[1]
end

function __cartoon_wrapped
    set -l before (string escape -- (__cartoon_node)[2..-1])
    set -l current (commandline -ct)
    complete -C "$before $current"
end

complete -c cartoon -e
complete -c cartoon -n '__cartoon_in wrapped' -f -a '(__cartoon_wrapped)'
complete -c cartoon -n '__cartoon_in cartoon; and string length -q -- (commandline -ct)' -a '(__cartoon_wrapped)'
${commands.flatMap(rules).join("\n")}
`;
}

function rules({ path, subcommands, flags, values }: Completions): string[] {
  const rule = (what: string, help: string) =>
    `complete -c cartoon -n "__cartoon_in ${quote(path)}" ${what} -d ${quote(help)}`;
  return [
    ...subcommands.map(({ word, help }) => rule(`-f -a ${word}`, help)),
    ...flags.map(({ word, help }) => {
      const choices = values.find((value) => value.word === word)?.choices;
      const value = !choices ? "" : choices.length > 0 ? ` -x -a ${quote(choices.join(" "))}` : " -r -F";
      const name = word.startsWith("--") ? `-l ${word.slice(2)}` : `-s ${word.slice(1)}`;
      return rule(name + value, help);
    }),
  ];
}
