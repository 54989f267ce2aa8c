import type { Failure } from "../types.ts";
import { dedent } from "./dedent.ts";
import type { XmlElement } from "./junit-xml.ts";

/** Reads a `<failure>` or `<error>` of a test case. */
export function readFailure(fault: XmlElement, test: XmlElement): Failure {
  const { name = "", file, line } = test.attributes;
  const body = toLines(fault.text);
  const [message = fault.name, ...rest] = fault.attributes.message ? toLines(fault.attributes.message) : body;
  const output = test.children.filter(({ name }) => name.startsWith("system-")).flatMap(({ text }) => toLines(text));
  const details = fault.attributes.message && body.length > 0 ? body : rest;
  return { id: name, file, line: line ? Number(line) : undefined, message, details, output };
}

function toLines(text: string): string[] {
  return dedent(text.split(/\r?\n/));
}
