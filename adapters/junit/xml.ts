import { XMLParser, XMLValidator } from "fast-xml-parser";

export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** The element's own text and CDATA, joined. */
  text: string;
}

// deno-lint-ignore no-explicit-any
type ParsedNode = Record<string, any>;

/** Each takes over a kilobyte while the file is read. */
const MAX_TESTS = 500_000;

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** The parser would take 40 bytes for each character of captured output, so it hands that over as written. */
const CAPTURED = ["system-out", "system-err"];

// Declared entities are never expanded, so a file cannot grow, and the parser's cap on replacements does not apply.
const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  removeNSPrefix: true,
  cdataPropName: "#cdata",
  parseTagValue: false,
  trimValues: false,
  processEntities: false,
  jPath: false,
  stopNodes: CAPTURED.map((name) => `..${name}`),
});

/** The root element of a well-formed XML document. Throws an error that names the fault otherwise. */
export function parseXml(text: string): XmlElement {
  if (text.trim() === "") throw new Error("the file is empty");
  if (text.split("<testcase", MAX_TESTS + 2).length > MAX_TESTS + 1) {
    throw new Error(`it has more than ${MAX_TESTS} tests`);
  }
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) {
    const { msg, line } = verdict.err;
    if (/^(?:Unclosed tag|Invalid '\[)/.test(msg)) throw new Error("the XML is cut short: not all elements are closed");
    throw new Error(`not well-formed XML, line ${line}: ${msg.replace(/\s+/g, " ").slice(0, 120)}`);
  }
  return toElement("", parser.parse(text)).children[0];
}

export function childrenNamed(element: XmlElement, ...names: string[]): XmlElement[] {
  return element.children.filter(({ name }) => names.includes(name));
}

function toElement(name: string, nodes: ParsedNode[], attributes: Record<string, string> = {}): XmlElement {
  for (const key in attributes) attributes[key] = decode(attributes[key]);
  const element: XmlElement = { name, attributes, children: [], text: "" };
  for (const node of nodes) {
    const key = Object.keys(node)[0];
    if (key === "#text") element.text += decode(node[key]);
    else if (key === "#cdata") element.text += node[key][0]?.["#text"] ?? "";
    else if (CAPTURED.includes(key)) element.children.push(captured(key, node[key][0]?.["#text"] ?? ""));
    else element.children.push(toElement(key, node[key], node[":@"]));
  }
  return element;
}

/** Decoded only when it is asked for, as that of passing tests never is. */
function captured(name: string, content: string): XmlElement {
  return {
    name,
    attributes: {},
    children: [],
    get text() {
      const parts = content.split(/<!\[CDATA\[([^]*?)\]\]>|<!--[^]*?-->/);
      return parts.map((part, index) => index % 2 ? part ?? "" : decode(part)).join("");
    },
  };
}

function decode(text: string): string {
  return text.replace(/&(?:(lt|gt|amp|quot|apos)|#(\d{1,7}|x[\da-fA-F]{1,6}));/g, (entity, name, number) => {
    const code = Number(`0${number}`);
    return name ? ENTITIES[name] : code <= 0x10ffff ? String.fromCodePoint(code) : entity;
  });
}
