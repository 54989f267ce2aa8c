// Linters and compilers that a declaration describes.
import { diagnostics } from "../kit/mod.ts";

const RUBY_PLACE = String.raw`^(?<file>\S[^:]*(?::\\[^:]*)?):(?<line>\d+):(?<column>\d+): `;
const COP = String.raw`(?:\[Correctable\] )?(?:(?<code>[A-Z]\w*(?:/\w+)+): )?(?<message>.+)$`;

export const rubocop = diagnostics({
  tool: "rubocop",
  patterns: [
    new RegExp(String.raw`${RUBY_PLACE}[IRCWEF]: (?<message>\[(?<severity>Corrected)\]) (?<code>[\w/]+): `),
    new RegExp(`${RUBY_PLACE}(?<severity>[IRCWEF]): ${COP}`),
    new RegExp(String.raw`^(?<severity>[IRCWEF]): *(?<line>\d+): *(?<column>\d+): ${COP}`),
  ],
  severities: { C: "warning", R: "warning" },
  heading: /^== (?<file>\S.*) ==$/,
  quotes: true,
  // The list of cops that the configuration does not mention yet. Its first line stays.
  noise:
    /^(?:[A-Z]\w*(?:\/\w+)+: # new in [\d.]+|Please also note that you can opt-in to new cops .*| {2}(?:Enabled: true|AllCops:| {2}NewCops: enable)|For more information: https:\/\/docs\.rubocop\.org\/\S+)$/,
  lead: /^(?:|Inspecting \d+ files?|[.IRCWEF]+|Offenses:)$/,
  summary: /^\d+ files? inspected, (?:(?<verdict>no offenses detected)|(?<counts>\d+ offenses? detected.*))$/,
});

export const phpstan = diagnostics({
  tool: "phpstan",
  patterns: [/^ {2}:?(?<line>\d+) {2,}(?<message>\S.*)$/],
  heading: /^ {2}Line +(?<file>\S(?:.*\S)?) *$/,
  detail: /^ {7,}(?:🪪 +(?<code>\S+) *|(?<detail>💡.*)|(?!✏)(?<more>\S.*))$/u,
  noise: /^ {7,}✏/u,
  lead: /^(?: *| -{4,} -{4,} ?|Note: Using configuration file .*| *\d+\/\d+ \[[^\]]{20,40}\] +\d+%.*)$/,
  summary: /^ \[(?:ERROR\] Found (?<counts>\d+ errors?)|OK\] (?<verdict>No errors)) *$/,
});

export const stylelint = diagnostics({
  tool: "stylelint",
  patterns: [
    /^ +(?<line>\d+):(?<column>\d+) +(?<severity>[✖×⚠‼]) {2}(?<message>\S(?:.*\S)?) {2,}(?<code>[\w/@-]+) *$/,
    /^(?<file>\S[^:]*):(?<line>\d+):(?<column>\d+): (?<message>.+) \((?<code>[\w/@-]+)\) \[(?<severity>error|warning)\]$/,
  ],
  severities: { "✖": "error", "×": "error", "⚠": "warning", "‼": "warning" },
  heading: /^(?<file>\S.*\.(?:\w*css|less|sass|sss|vue|svelte|html|md|[jt]sx?))$/,
  detail: /^ {8,}(?<more>\S.*)$/,
  lead: /^$/,
  summary: /^(?:[✖×⚠‼] )?\d+ problems? \((?<counts>\d+ errors?, \d+ warnings?)\)$/,
});

export const shellcheck = diagnostics({
  tool: "shellcheck",
  patterns: [
    /^(?<file>\S[^:]*):(?<line>\d+):(?<column>\d+): (?<severity>error|warning|note): (?<message>.+) \[(?<code>SC\d+)\]$/,
    /^\s*\^-+\^? (?<code>SC\d+)(?: \((?<severity>\w+)\))?: (?<message>.+)$/,
  ],
  severity: "warning",
  heading: /^In (?<file>.+) line (?<line>\d+):$/,
  label: /^Did you mean: ?$/,
  noise: /^(?:For more information:| {2}https:\/\/www\.shellcheck\.net\/wiki\/SC\d+ -- .*)$/,
  lead: /^$/,
});

export const yamllint = diagnostics({
  tool: "yamllint",
  patterns: [
    /^(?<file>\S[^:]*):(?<line>\d+):(?<column>\d+): \[(?<severity>error|warning)\] (?<message>.+) \((?<code>[a-z-]+)\)$/,
    /^ {2}(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) {2,4}(?<message>\S.*) \((?<code>[a-z-]+)\)$/,
  ],
  heading: /^(?<file>\S.*\.(?:ya?ml|yamllint)|\.yamllint|stdin)$/,
});

export const black = diagnostics({
  tool: "black",
  patterns: [/^(?<message>(?<severity>would reformat|reformatted)) (?<file>\S.*\.(?:pyi?|ipynb))$/],
  severities: { "would reformat": "warning", reformatted: "note" },
  lead: /^$/,
  noise:
    /^(?:All done! ✨ 🍰 ✨|Oh no! 💥 💔 💥|Found input source(?: directory)?: ".*"|\S+ (?:wasn't modified on disk since last run|already well formatted, good job)\.)$/u,
  summary: /^(?<counts>\d+ files? (?:would be |would fail to |failed to )?(?:reformat|left unchanged)[\w, ]*)\.$/,
});

const SCALA_PLACE = String.raw`(?<file>\S[^:]*(?::\\[^:]*)?\.(?:scala|sc)):(?<line>\d+)`;

export const scalac = diagnostics({
  tool: "scalac",
  patterns: [
    new RegExp(
      String.raw`^-- (?:\[(?<code>E\d+)\] )?(?:[\w ]{1,60} )?(?<severity>Error|Warning): ${SCALA_PLACE}:\d+ ?-*$`,
    ),
    new RegExp(String.raw`^${SCALA_PLACE}(?::\d+)?: (?<severity>error|warning): (?<message>.+)$`),
  ],
  prefix: /^\[(?:error|warn)\] ?/,
  detail: /^ +\| *(?! |\^+$|longer explanation available)(?<detail>.+)$/,
  noise: /^ *(?:\d+ \|.*|\|(?: longer explanation available .*)?)$/,
  quotes: true,
  summary: /^(?:\d+|one|two|three|four) (?:errors?|warnings?)(?: found)?$/,
});

export const swiftlint = diagnostics({
  tool: "swiftlint",
  patterns: [
    /^(?<file>[^:]+\.swift):(?<line>\d+)(?::(?<column>\d+))?: (?<severity>error|warning): [^:]{1,100} Violation: (?<message>.+) \((?<code>\w+)\)$/,
  ],
  noise: /^Linting (?:Swift files (?:in current working directory$|at paths )|'.+\.swift' \(\d+\/\d+\)$)/,
  summary: /^Done linting! (?<verdict>Found \d+ violations?, \d+ serious in \d+ files?)\.$/,
});
