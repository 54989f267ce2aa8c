const JSON_START = /^\ufeff?(?:\{\s*(?:"|$)|\[\s*(?:[[{"]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|\]\s*$|$)|$))/;

/** Whether a line begins as a JSON object or array does, and not as `[1/3]` or `[12:00]`. */
export function startsJson(line: string): boolean {
  const first = line.charCodeAt(0);
  return (first === 0x7b || first === 0x5b || first === 0xfeff) && JSON_START.test(line);
}
