import { isObject, tryParse } from "./json/values.ts";

/** A test of parsed JSON, which another program or a crash may have left in any form. */
export type Shape = (value: unknown) => boolean;

export const isText: Shape = (value) => typeof value === "string";
export const isCount: Shape = (value) => Number.isSafeInteger(value) && value as number >= 0;

export function optional(shape: Shape): Shape {
  return (value) => value === undefined || shape(value);
}

export function listOf(shape: Shape): Shape {
  return (value) => Array.isArray(value) && value.every(shape);
}

/** An object with these members, and any others. */
export function recordOf(members: Record<string, Shape>): Shape {
  const entries = Object.entries(members);
  return (value) => isObject(value) && entries.every(([key, shape]) => shape(value[key]));
}

/** An object whose members are all alike. */
export function tableOf(shape: Shape): Shape {
  return (value) => isObject(value) && Object.values(value).every(shape);
}

/** The value of some JSON, if that is what it is and has this shape. */
export function parseShaped<Value>(text: string, shape: Shape): Value | undefined {
  const value = tryParse(text);
  return value !== undefined && shape(value) ? value as Value : undefined;
}
