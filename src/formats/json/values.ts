/** JSON's access to source text, which Node 20 lacks. */
const exact = JSON as { rawJSON?(text: string): unknown; isRawJSON?(value: unknown): boolean };

/** Parses JSON so that `JSON.stringify` writes each number with the digits that it came with. */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_key, value, context?: { source?: string }) => {
    const source = typeof value === "number" && context?.source;
    return source && source !== String(value) ? exact.rawJSON!(source) : value;
  });
}

/** The JSON Schema type of a value from `parseExactly`. */
export function typeOf(value: unknown): string {
  if (exact.isRawJSON?.(value)) return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeOf(value) === "object";
}

/** A text's value, or undefined where it is not JSON. */
export function tryParse(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}
