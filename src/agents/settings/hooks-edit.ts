import { getNodeValue, type Node } from "jsonc-parser";
import { type Edit, lineEnding } from "./edit.ts";
import { append, cutOut, isHollow, member, parseSettings } from "./json-text.ts";

/** A command that a settings file has a client run. */
export interface Handler {
  event: string;
  line: string;
  node: Node;
  /** The element of the event's list: the handler itself, or the group around it. */
  entry: Node;
}

/** Every hook in a settings file, in either of the two shapes that clients use. */
export function handlersIn(text: string): Handler[] {
  const hooks = text.trim() === "" ? undefined : member(parseSettings(text), "hooks");
  const elements = (node: Node | undefined) => node?.type === "array" ? node.children! : [];
  return (hooks?.type === "object" ? hooks.children! : []).flatMap(({ children }) =>
    elements(children![1]).flatMap((entry) =>
      [entry, ...elements(member(entry, "hooks"))].flatMap((node) => {
        const line = (member(node, "command") ?? member(node, "bash"))?.value;
        return typeof line === "string" ? [{ event: children![0].value, line, node, entry }] : [];
      })
    )
  );
}

/**
 * cartoon's entries under `hooks` in a JSON settings file, one for each event. `isOurs` knows their lines again, and
 * `frame` is what a new file needs besides.
 */
export function hooksEdit(path: string, entries: Record<string, object>, isOurs: RegExp, frame: object = {}): Edit {
  const ours = (text: string) => handlersIn(text).filter(({ line }) => isOurs.test(line));
  return {
    path,
    add(text) {
      const start = text.trim() === "" ? JSON.stringify(frame, null, 2) + lineEnding(text) : text;
      return Object.entries(entries).reduce((text, [event, entry]) => addEntry(text, event, entry), start);
    },
    remove(original) {
      let text = original;
      for (let handler; (handler = ours(text).at(-1));) text = removeHandler(text, handler.node);
      return text !== original && text.replace(/\s/g, "") === JSON.stringify(frame) ? "" : text;
    },
    hookLines: (text) => ours(text).map(({ line }) => line),
    isCurrent(text) {
      const found = ours(text).map(({ event, entry }) => JSON.stringify([event, getNodeValue(entry)]));
      return String(found.sort()) === String(Object.entries(entries).map((pair) => JSON.stringify(pair)).sort());
    },
  };
}

function addEntry(text: string, event: string, entry: object): string {
  const root = parseSettings(text);
  const hooks = member(root, "hooks");
  if (!hooks) return append(text, root, { [event]: [entry] }, "hooks");
  if (hooks.type !== "object") throw new Error('its "hooks" is not an object');
  const list = member(hooks, event);
  if (!list) return append(text, hooks, [entry], event);
  if (list.type !== "array") throw new Error(`its "hooks.${event}" is not a list`);
  return append(text, list, entry);
}

/** Takes a handler out, with the group, event and section that hold nothing else. */
function removeHandler(text: string, node: Node): string {
  const container = node.parent!;
  const rest = cutOut(text, node);
  const emptied = isHollow(rest, { ...container, length: container.length - (text.length - rest.length) });
  if (!emptied || !container.parent) return rest;
  const property = container.parent;
  const isGroup = property.parent!.parent?.type === "array";
  return removeHandler(text, isGroup ? property.parent! : property);
}
