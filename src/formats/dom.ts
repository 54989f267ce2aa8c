// A page as Testing Library and pretty-format print it: a line for each tag, attribute and text.

const OPENING = /^\s*<([a-z][\w:-]*)(>| \/>|)$/;
const CLOSING = /^\s*<\/[\w:-]+>$/;
const END_OF_ATTRIBUTES = /^\s*\/?>$/;
/** The attributes that give an element's role, name or state. The others are for looks. */
const MEANINGFUL = new RegExp(
  String.raw`^(?:role|aria-[\w-]+|data-(?:test-?id|test|cy)|id|for|name|type|value|placeholder|alt|title|href|` +
    String.raw`disabled|checked|selected|hidden|open|readonly|required)(?:=|$)`,
);
/** These have a role without an attribute. */
const HAS_ROLE = /^(?:a|button|dialog|form|h[1-6]|img|input|label|li|nav|option|select|table|textarea|tr|iframe)$/;
/** These only hold others, so a text in them needs no tag. */
const HOLDERS = /^(?:body|div|span|p)$/;
/** XML that a test compares is printed in the same way, but does not start with one of these. */
const ROOTS = /^(?:html|body|div|span|p|main|section|article|aside|header|footer|ul|ol|td|th|svg)$/;
/** Where an outline would save fewer characters, the markup stays. */
const WORTH_OUTLINING = 120;

interface Element {
  name: string;
  attributes: string[];
  /** Its line in the outline, once it has one. */
  line?: number;
  /** How many elements around it have a line. */
  depth: number;
}

/** The lines with each page in them as an outline of its roles, labels and text, under a count of its lines. */
export function outlinePages(lines: readonly string[]): string[] {
  const shown: string[] = [];
  for (let start = 0; start < lines.length;) {
    const root = OPENING.exec(lines[start])?.[1];
    if (!root || !(ROOTS.test(root) || HAS_ROLE.test(root))) {
      shown.push(lines[start++]);
      continue;
    }
    const { outline, end } = readPage(lines, start);
    const page = lines.slice(start, end);
    const isShorter = page.join("").length - outline.join("").length > WORTH_OUTLINING;
    for (const line of isShorter ? [`… outline of ${page.length} lines:`, ...outline] : page) shown.push(line);
    start = end;
  }
  return shown;
}

/** Reads up to the root's closing tag. A page that the tool cut short ends at the first line outside its root. */
function readPage(lines: readonly string[], start: number): { outline: string[]; end: number } {
  const outline: string[] = [];
  const open: Element[] = [];
  const rootIndent = lines[start].indexOf("<");
  /** The element whose attributes are being read. */
  let opening: Element | undefined;

  function show(element: Element): void {
    element.line = outline.length;
    outline.push(`${" ".repeat(element.depth)}<${[element.name, ...element.attributes].join(" ")}>`);
  }

  function enter(element: Element, isEmpty: boolean): void {
    const isIcon = element.name === "svg" && element.attributes.every((text) => text.startsWith("aria-hidden"));
    if (HAS_ROLE.test(element.name) || (element.attributes.length > 0 && !isIcon)) show(element);
    if (!isEmpty) open.push(element);
    opening = undefined;
  }

  let end = start;
  do {
    const line = lines[end];
    const text = line.trim();
    const parent = open.at(-1);
    const depth = parent ? parent.depth + Number(parent.line !== undefined) : 0;
    const [, name, tagEnd] = OPENING.exec(line) ?? [];
    if (opening && END_OF_ATTRIBUTES.test(line)) enter(opening, text === "/>");
    else if (CLOSING.test(line)) open.pop();
    else if (end > start && text !== "" && line.search(/\S/) <= rootIndent) break;
    else if (opening) {
      if (MEANINGFUL.test(text) && text !== `type="${opening.name}"`) opening.attributes.push(text);
    } else if (name) {
      opening = { name, attributes: [], depth };
      if (tagEnd !== "") enter(opening, tagEnd !== ">");
    } else if (parent && text !== "") {
      if (parent.line === undefined && !HOLDERS.test(parent.name)) show(parent);
      if (parent.line === outline.length - 1) outline[parent.line] += ` ${text}`;
      else outline.push(" ".repeat(depth) + text);
    }
    end++;
  } while (end < lines.length && (opening || open.length > 0));
  if (opening?.attributes.length) show(opening);
  return { outline, end };
}
