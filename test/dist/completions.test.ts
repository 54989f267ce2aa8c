import assert from "node:assert/strict";
import { flattenCommands } from "../../src/cli/completions/flatten-commands.ts";
import { rootSpec } from "../../src/cli/commands.ts";
import { sandboxTest } from "../helpers/sandbox.ts";
import { shells } from "../helpers/shells.ts";

/** Scripts that print, for each line in their arguments, what the shell offers at its end and then `END`. */
const DRIVERS = {
  bash: `
    eval "$(cartoon completions bash)"
    for line; do
      read -ra COMP_WORDS <<<"\${line/=/ = }"
      [[ $line != *' ' ]] || COMP_WORDS+=('')
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _cartoon
      printf '%s\\n' "\${COMPREPLY[@]}" END
    done`,
  // zsh completes only in its line editor, so one runs in a terminal, with compadd made to write down its matches.
  zsh: `
    zmodload zsh/zpty
    zpty editor zsh -fi
    zpty -w editor 'autoload compinit; compinit -uD; eval "$(cartoon completions zsh)"; source ./spy.zsh'
    zpty -r editor seen '*READY*'
    for line; do zpty -wn editor "$line"$'\\t'; zpty -r editor seen '*DONE*'; done
    zpty -d editor
    cat offered`,
  fish: `
    cartoon completions fish | source
    complete -c mytool -f -a 'deploy destroy'
    for line in $argv; complete -C $line | string replace -r '\\t.*' '' | string replace -r '.*=' ''; echo END; end`,
};

const ZSH_SPY = `
  compadd() {
    local -a matches
    if [[ " $* " != *' -'[ADO]' '* ]]; then builtin compadd -O matches "$@"; print -rl -- $matches >>offered; fi
    builtin compadd "$@"
  }
  spy() { zle complete-word; print END >>offered; BUFFER=; print DO''NE }
  zle -N spy; bindkey '^I' spy; unsetopt auto_list auto_menu
  _mytool() { compadd deploy destroy }; compdef _mytool mytool
  print REA''DY`;

const words = (offers) => offers.map(({ word }) => word);
const commands = flattenCommands(await rootSpec());

for (const shell of shells.tested) {
  sandboxTest(
    `${shell} completes every command, flag and choice of the help`,
    async (box) => {
      box.write("spy.zsh", ZSH_SPY);
      box.tool("mytool", "");
      const cases = [
        ...commands.flatMap(({ path, subcommands, flags, values }) => [
          ...subcommands.length > 0 ? [[`${path} `, words(subcommands)]] : [],
          [`${path} --`, words(flags).filter((word) => word.startsWith("--"))],
          ...values.filter(({ choices }) => choices.length > 0).map((
            { word, choices },
          ) => [`${path} ${word} `, choices]),
        ]),
        ["cartoon --format=t", ["toon"]],
        ["cartoon --tag logs --format=json mcp mani", ["manifest"]],
        ["cartoon mcp call server tool --destr", ["--destructive"]],
        ["cartoon --raw myto", ["mytool"]],
        ["cartoon -- myto", ["mytool"]],
        ["cartoon mytool --compr", []],
        ...shell === "bash" ? [] : [["cartoon --format toon mytool de", ["deploy", "destroy"]]],
      ];
      const script = box.write("driver", DRIVERS[shell]);
      const { stdout, stderr } = await box.start([
        shell,
        script,
        ...cases.map(([line]) => line),
      ], { timeout: 60_000 }).done;
      assert.equal(stderr, "");
      const offered = stdout.split("END\n").map((text) => [...new Set(text.split("\n").filter(Boolean))].sort());
      for (const [index, [line, expected]] of cases.entries()) {
        assert.deepEqual(offered[index], [...expected].sort(), line);
      }
    },
  );
}

sandboxTest("completions names the shells that it knows", async (box) => {
  const { status, stderr } = await box.cartoon(["completions", "tcsh"]);
  assert.deepEqual([status, stderr], [
    2,
    "cartoon: completions takes one of bash, zsh, fish\n",
  ]);
});
