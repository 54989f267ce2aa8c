// Python's `repr` of lists, tuples and dicts, which is how many servers print the rows of a query.

const TEXT = String.raw`'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
/** Values that JSON has no form for. They become strings that hold their own spelling. */
const OPAQUE = String.raw`b(?:${TEXT})|-?inf\b|nan\b|(?:Decimal|UUID|datetime\.\w+)\([\w\s'.,=+-]*\)`;
const TOKEN = new RegExp(
  String.raw`\s*(?:(${OPAQUE})|(${TEXT})|(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|True\b|False\b|None\b|,\s*\)|[[\](){}:,]))`,
  "y",
);
const IN_JSON: Record<string, string> = { True: "true", False: "false", None: "null", "(": "[", ")": "]" };
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5}|0010[\da-f]{4})|(.))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

/** The literal in JSON's spelling, with every digit. Undefined where it holds anything else; it is not parsed. */
export function pythonAsJson(literal: string): string | undefined {
  const tokens: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < literal.length;) {
    const [, opaque, text, word] = TOKEN.exec(literal) ?? [];
    if (opaque) tokens.push(JSON.stringify(opaque));
    else if (text) tokens.push(JSON.stringify(unescaped(text.slice(1, -1))));
    // A tuple of one ends with a comma.
    else if (word) tokens.push(word.endsWith(")") ? "]" : IN_JSON[word] ?? word);
    else return undefined;
  }
  return tokens.join(" ");
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, byte, unit, point, letter) => {
    return letter ? ESCAPED[letter] ?? whole : String.fromCodePoint(parseInt(byte ?? unit ?? point, 16));
  });
}
