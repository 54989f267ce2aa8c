// The excerpt of source that ruff and ty print under a finding.

/** A place in a file that they check. */
export const PLACE = String
  .raw`(?<file>(?:[A-Za-z]:)?[^\s:][^:]*\.(?:pyi?|pyw|ipynb|toml|md)(?::cell \d+)?):(?<line>\d+):(?<column>\d+)`;
/** The excerpt's place or, behind `:::`, that of a further part of it. */
export const ARROW = new RegExp(`^ *(?<arrow>-->|:::) ${PLACE}$`);
/** The text beside the marks under a line of source. */
export const LABEL = /^ +\| [ |_]*[\^-]+(?: +[\^-]+)* (?![ ^-]*$)(\S.*)$/;
export const ADVICE = /^(?: += )?((?:help|info|note): .*)$/;
/** Source, the preview of a fix, and the marks for lines that an excerpt skips. */
export const EXCERPT =
  /^(?: *\d+ +[-+|]| {2,}-)(?: |$)|^\.\.\.$|^-{80}$|^ *::: cell \d+$|^note: This is (?:an unsafe|a display-only) fix/;
export const GUTTER = /^ +\|/;
