import { didYouMean } from "../text/nearest.ts";
import { type CommandSpec, HelpRequest, UsageError } from "./spec.ts";

/** A parsed command line. */
export class Flags {
  operands: string[] = [];
  /** The operands came after `--`. */
  afterDashes = false;
  readonly #values = new Map<string, string[]>();

  add(name: string, value: string): void {
    this.#values.set(name, [...this.all(name), value]);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  all(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  text<Value extends string = string>(name: string): Value | undefined {
    return this.all(name).at(-1) as Value | undefined;
  }

  integer(name: string, min = 0): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) >= min) return Number(value);
    throw new UsageError(`--${name} takes a whole number of ${min} or more, not "${value}"`);
  }
}

/** Parses by a command's spec. With `stopAtOperand`, everything from the first operand on is left as it is. */
export function parseFlags(spec: CommandSpec, args: readonly string[], stopAtOperand = false): Flags {
  const known = spec.flags ?? {};
  const options = Object.fromEntries(
    Object.entries(known).map(([name, { value, choices, short }]) => {
      return [name, { type: value || choices ? "string" as const : "boolean" as const, ...short && { short } }];
    }),
  );
  const flags = new Flags();
  if (!args.some((arg) => arg.startsWith("-"))) return Object.assign(flags, { operands: [...args] });
  const { parseArgs } = process.getBuiltinModule("node:util");
  for (const token of parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens) {
    if (token.kind === "option") {
      const { name, rawName, value } = token;
      if (!Object.hasOwn(known, name)) {
        if (name === "help" || name === "h") throw new HelpRequest(spec);
        const typed = args[token.index].replace(/^-+|=.*/g, "");
        throw new UsageError(`unknown flag ${rawName}${didYouMean(typed, [...Object.keys(known), "help"], "--")}`);
      }
      const { choices } = known[name];
      if ((options[name].type === "string") !== (value !== undefined)) {
        throw new UsageError(`${rawName} ${value === undefined ? "needs a value" : "takes no value"}`);
      }
      if (choices && !choices.includes(value!)) {
        throw new UsageError(`${rawName} is one of ${choices.join(", ")}, not "${value}"`);
      }
      flags.add(name, value ?? "");
    } else if (stopAtOperand) {
      flags.afterDashes = token.kind === "option-terminator";
      flags.operands = args.slice(token.index + Number(flags.afterDashes));
      break;
    } else if (token.kind === "positional") flags.operands.push(token.value);
  }
  return flags;
}
