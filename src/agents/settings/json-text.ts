// The library's own edits reformat their neighbours. `append` and `cutOut` touch nothing else, and undo each other.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineEnding } from "./edit.ts";

/** The tree of a settings file, comments and trailing commas allowed. */
export function parseSettings(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) {
    const [{ error, offset }] = errors;
    const line = text.slice(0, offset).split("\n").length;
    throw new Error(`it is not valid JSON (line ${line}: ${printParseErrorCode(error)})`);
  }
  if (root?.type !== "object") throw new Error("it does not hold a JSON object");
  return root;
}

/** An object's value under a key. Of two with one key the last counts, as it does for the clients. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast(({ children }) => children![0].value === key)?.children?.[1];
}

const endOf = (node: Node) => node.offset + node.length;

/** Where the comma after a node stands. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

/** Appends an element to an array, or with `key` a member to an object, in the file's own style. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children!.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const closesOnOwnLine = text.slice(at, close).includes("\n");
  const isInline = !closesOnOwnLine && (last !== undefined || (container.parent && !text.trim().includes("\n")));

  const unit = /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
  const outer = lineEnding(text) + indentAt(text, closesOnOwnLine ? close : container.offset);
  const json = (key === undefined ? "" : `${JSON.stringify(key)}: `) +
    JSON.stringify(value, null, isInline ? "" : unit);
  const block = isInline ? json : `\n${json}`.replaceAll("\n", outer + unit) + (closesOnOwnLine ? "" : outer);
  if (!last) return text.slice(0, at) + block + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${block},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${block}${text.slice(at)}`;
}

/** Takes an element or a member out, with its comma and the space before it. */
export function cutOut(text: string, node: Node): string {
  const siblings = node.parent!.children!;
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  // The line break after a comment has to stay, unless another follows.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(endOf(node)));
  const start = endsLine ? text.slice(0, node.offset).trimEnd().length : node.offset;
  const rest = text.slice(0, start) + text.slice(endOf(node));
  if (comma === undefined) return rest;
  const at = comma < start ? comma : comma - (endOf(node) - start);
  return rest.slice(0, at) + rest.slice(at + 1);
}

/** Whether an array or object holds nothing, not even a comment. */
export function isHollow(text: string, node: Node): boolean {
  return text.slice(node.offset + 1, endOf(node) - 1).trim() === "";
}
