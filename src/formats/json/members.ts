/** An item of an array or a member of an object, as it was written. */
export interface Member {
  key?: string;
  json: string;
}

/** The members of a valid JSON text. Working on text keeps the digits and keys that parsing would change. */
export function membersOf(json: string): Member[] {
  const members: Member[] = [];
  let key: string | undefined;
  let start = 0;
  let depth = 0;
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === '"') index = stringEnd(json, index);
    else if (character === "{" || character === "[") {
      depth++;
      if (depth === 1) start = index + 1;
    } else if (character === ":" && depth === 1) {
      key = JSON.parse(json.slice(start, index));
      start = index + 1;
    } else if (character === "," || character === "}" || character === "]") {
      if (depth === 1) {
        const text = json.slice(start, index).trim();
        if (text) members.push({ key, json: text });
        start = index + 1;
      }
      if (character !== ",") depth--;
    }
  }
  return members;
}

export function memberOf(json: string, name: string): string | undefined {
  return membersOf(json).findLast(({ key }) => key === name)?.json;
}

export function objectOf(members: readonly Member[]): string {
  return `{${members.map(({ key, json }) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
}

/** The index of the quote that closes the string opening at `start`, or -1. */
function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text.charCodeAt(end - 1 - slashes) === 0x5c) slashes++;
    if (slashes % 2 === 0) return end;
  }
  return -1;
}
