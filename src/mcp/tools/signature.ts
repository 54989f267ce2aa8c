import { asLine, asWord } from "../names.ts";
import type { Prompt, Schema, Tool } from "../types.ts";
import { alternatives, choicesOf, shapeOf } from "./schema.ts";

/** Objects below this depth are shown as `object`. */
const DEPTH = 3;

/** A tool on one line: `search(query:string, limit?:integer=10)`. */
export function signatureOf({ name, inputSchema = {} }: Tool): string {
  return asLine(`${asWord(name)}(${members(inputSchema, inputSchema, 1)})`);
}

/** A prompt as a tool whose arguments are all text. */
export function promptAsTool({ name, arguments: given }: Prompt): Tool {
  const args = Array.isArray(given) ? given.filter((argument) => typeof argument?.name === "string") : [];
  const properties = Object.fromEntries(args.map(({ name }) => [name, { type: "string" }]));
  const required = args.filter(({ required }) => required).map(({ name }) => name);
  return { name, inputSchema: { properties, required } };
}

function members(schema: Schema, root: Schema, depth: number): string {
  const { properties, required } = shapeOf(schema, root);
  return [...properties].map(([name, property]) => {
    const fallback = (property?.default ?? null) === null ? "" : `=${JSON.stringify(property.default)}`;
    return `${asWord(name)}${required.includes(name) ? "" : "?"}:${typeText(property, root, depth)}${fallback}`;
  }).join(", ");
}

function typeText(schema: unknown, root: Schema, depth: number): string {
  const texts = alternatives(schema, root).flatMap((plain) =>
    choicesOf(plain)?.map((choice) => JSON.stringify(choice)) ??
      [plain.type ?? (plain.properties ? "object" : "any")].flat().map((type) => {
        if (depth >= DEPTH) return type;
        if (type === "object" && plain.properties) return `{${members(plain, root, depth + 1)}}`;
        if (type !== "array") return type;
        // Half a level, so that an array of itself ends too.
        const item = typeText(plain.items, root, depth + 0.5);
        return item.includes("|") && item[0] !== "{" ? `(${item})[]` : `${item}[]`;
      })
  );
  return [...new Set(texts)].join("|");
}
