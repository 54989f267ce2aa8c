const KEY = /^([\w$]+|\[[\w()., ]+\]|'[^']*'):(?: |$)/;
const BOOKKEEPING = /^(?:generatedMessage|diff|showDiff|requireStack|errno)$/;
const ASSERTION = /^(?:actual|expected|operator)$/;
const RUNNER_CODE = /^code: '(?:ERR_ASSERTION|ERR_TEST_FAILURE|(?:ERR_)?MODULE_NOT_FOUND)',?$/;
/** The messages of Node's assert that quote the values. */
const QUOTES_VALUES = /\bExpected (?:values|"actual")|^\+ actual - expected|\bThe input |^\S.* [!=]==? \S/m;
/** Assertions that have no values to tell. */
const VALUELESS = /^operator: '(?:fail|ifError)'|^actual: (?:false|undefined),?\nexpected: (?:true|undefined)/m;

/** Splits dedented `key: value` lines into entries, each with the lines that continue it. */
export function splitProperties(lines: readonly string[]): Map<string, string[]> {
  const properties = new Map<string, string[]>();
  let entry: string[] | undefined;
  for (const line of lines) {
    const key = KEY.exec(line)?.[1];
    if ((key && !properties.has(key)) || !entry) properties.set(key ?? "", entry = []);
    entry.push(line);
  }
  return properties;
}

/** The lines of those properties of an error that add something to its message. */
export function tellingProperties(properties: ReadonlyMap<string, string[]>, message: string): string[] {
  const compared = ["actual", "expected", "operator"].map((key) => properties.get(key)?.[0]).join("\n");
  const valuesKnown = properties.has("operator") && (QUOTES_VALUES.test(message) || VALUELESS.test(compared));
  return [...properties].flatMap(([key, lines]) => {
    if (BOOKKEEPING.test(key) || RUNNER_CODE.test(lines[0]) || (valuesKnown && ASSERTION.test(key))) return [];
    if (lines.length > 1) return lines;
    if (lines[0].includes(": [Getter")) return [];
    const value = /^\w+: '(?:file:\/\/)?(.{4,})',?$/.exec(lines[0])?.[1];
    return value && !ASSERTION.test(key) && message.includes(value) ? [] : [lines[0].replace(/,$/, "")];
  });
}
