import { isObject, tryParse, typeOf } from "../../formats/json/values.ts";
import type { Schema } from "../types.ts";

/** References can form a circle. */
const MAX_DEPTH = 6;

function referenced(ref: string, root: Schema): unknown {
  return ref.split("/").slice(1).reduce<unknown>(
    (place, key) => (place as Record<string, unknown> | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")],
    ref.startsWith("#") ? root : undefined,
  );
}

/** The plain schemas that a value may match, with references followed and unions opened. */
export function alternatives(given: unknown, root: Schema, depth = 0): Schema[] {
  if (!isObject(given) || depth > MAX_DEPTH) return [{}];
  const { $ref, allOf, anyOf, oneOf, ...own } = given as Schema;
  if (![own.type].flat().every((type) => typeof type === "string")) delete own.type;
  if (!isObject(own.properties)) delete own.properties;
  const parts = [typeof $ref === "string" ? [referenced($ref, root)] : [], Array.isArray(allOf) ? allOf : []].flat();
  const expand = (part: unknown) => alternatives(part, root, depth + 1);
  const expanded = parts.map(expand);
  const base = expanded.filter((choices) => choices.length === 1).flat().reduce(merge, own);
  const union = anyOf ?? oneOf;
  const choices = Array.isArray(union) ? union.flatMap(expand) : expanded.find((choices) => choices.length > 1);
  return choices?.length ? choices.map((choice) => merge(base, choice)) : [base];
}

function merge(a: Schema, b: Schema): Schema {
  const both = a.properties && b.properties && { properties: { ...a.properties, ...b.properties } };
  return { ...b, ...a, ...both, required: [...requiredOf(a), ...requiredOf(b)] };
}

function requiredOf({ required }: Schema): string[] {
  return Array.isArray(required) ? required.filter((name) => typeof name === "string") : [];
}

/** The values that a plain schema allows, where it lists them. */
export function choicesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** The types that a schema allows, with `integer` as `number`. Undefined where it allows any. */
export function typesOf(schema: unknown, root: Schema): Set<string> | undefined {
  const types = alternatives(schema, root).flatMap((plain) => plain.type ?? choicesOf(plain)?.map(typeOf) ?? "any");
  return types.includes("any") ? undefined : new Set(types.map((type) => type === "integer" ? "number" : type));
}

/** An object's named members, over all its alternatives. */
export interface Shape {
  properties: Map<string, Schema>;
  required: string[];
  /** The schema of other members: false where they are forbidden, undefined where nothing is said. */
  others?: boolean | Schema;
}

export function shapeOf(schema: unknown, root: Schema): Shape {
  const all = alternatives(schema, root);
  const properties = new Map<string, Schema>();
  for (const [name, property] of all.flatMap((plain) => Object.entries(plain.properties ?? {}))) {
    const known = properties.get(name);
    properties.set(name, known && known !== property ? { anyOf: [known, property] } : property);
  }
  const required = requiredOf(all[0]).filter((name) => all.every((plain) => requiredOf(plain).includes(name)));
  return { properties, required, others: all[0].patternProperties ? true : all[0].additionalProperties };
}

/** A schema without the definitions that nothing in it refers to. Some servers send all of theirs with every tool. */
export function withoutUnusedDefinitions(schema: Schema): Schema {
  const { $defs, definitions, ...rest } = schema as Record<string, unknown>;
  const tables = Object.entries({ $defs, definitions }).filter(([, table]) => isObject(table));
  const used = new Set<unknown>([rest]);
  // A set's loop also visits what is added meanwhile.
  for (const part of used) {
    for (const [, ref] of JSON.stringify(part ?? null).matchAll(/"\$(?:ref|dynamicRef)":("(?:[^"\\]|\\.)*")/g)) {
      const [start, ...path] = tryParse(ref, (text) => decodeURIComponent(JSON.parse(text)))?.toString().split("/") ??
        [];
      // An anchor or an address could mean any of them.
      if (start !== "#") return schema;
      used.add(referenced(["#", ...path.slice(0, 2)].join("/"), path.length > 1 ? schema : {}));
    }
  }
  const kept = tables.map(([key, table]) =>
    [key, Object.entries(table!).filter(([, part]) => used.has(part))] as const
  );
  const filled = kept.filter(([, parts]) => parts.length > 0).map(([key, parts]) => [key, Object.fromEntries(parts)]);
  return { ...rest, ...Object.fromEntries(filled) };
}
