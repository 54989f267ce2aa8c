import { memberOf, membersOf, objectOf } from "../json/members.ts";
import { tryParse } from "../json/values.ts";

/** Adds a result's `structuredContent` to a message once more as a string, which the SDK's parsing leaves alone. */
export function keepStructuredText(message: string): string {
  if (!message.includes('"structuredContent"') || tryParse(message) === undefined) return message;
  const members = membersOf(message);
  const result = members.findLast(({ key }) => key === "result");
  const structured = result && memberOf(result.json, "structuredContent");
  if (!structured) return message;
  result.json = `${result.json.slice(0, -1)},"structuredText":${JSON.stringify(structured)}}`;
  return objectOf(members);
}
