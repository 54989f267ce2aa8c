const GRAM = 4;
const NEWLINE = 0x0a;

interface Cue<Owner> {
  owner: Owner;
  text: string;
  atStart: boolean;
  atEnd: boolean;
  /** From the last character of its gram back to the start of `text`. */
  lead: number;
}

function roll(hash: number, code: number): number {
  return ((hash << 4) ^ code) & 0xffff;
}

/** Finds any of many literal cues in one pass over a line, by a rolling hash of four characters of each. */
export class CueScanner<Owner extends { cues: readonly string[] }> {
  readonly #grams = new Uint8Array(0x10000);
  readonly #cues = new Map<number, Cue<Owner>[]>();

  constructor(owners: readonly Owner[]) {
    for (const owner of owners) for (const cue of owner.cues) this.#add(owner, cue);
  }

  /** The owners of the cues in a line, if any. */
  scan(line: string): Owner[] | undefined {
    const grams = this.#grams;
    const { length } = line;
    let found: Owner[] | undefined;
    let hash = NEWLINE;
    for (let index = 0; index < length; index++) {
      hash = ((hash << 4) ^ line.charCodeAt(index)) & 0xffff;
      if (grams[hash] !== 0) found = this.#confirm(line, index, hash, found);
    }
    hash = roll(hash, NEWLINE);
    return grams[hash] !== 0 ? this.#confirm(line, length, hash, found) : found;
  }

  #confirm(line: string, index: number, hash: number, found: Owner[] | undefined): Owner[] | undefined {
    for (const { owner, text, atStart, atEnd, lead } of this.#cues.get(hash)!) {
      const start = index - lead;
      if (start < 0 || (atStart && start > 0) || (atEnd && start + text.length !== line.length)) continue;
      if (line.startsWith(text, start) && !found?.includes(owner)) (found ??= []).push(owner);
    }
    return found;
  }

  #add(owner: Owner, cue: string): void {
    if (cue.length < GRAM) throw new Error(`the cue ${JSON.stringify(cue)} is shorter than ${GRAM} characters`);
    const atStart = cue.startsWith("\n");
    const atEnd = cue.endsWith("\n");
    // An anchored gram is tried once a line. Any other should not be indentation, which is everywhere.
    const at = atStart
      ? 0
      : atEnd
      ? cue.length - GRAM
      : Math.min(Math.max(0, cue.search(/[^ a-z]/)), cue.length - GRAM);
    let hash = 0;
    for (let index = at; index < at + GRAM; index++) hash = roll(hash, cue.charCodeAt(index));
    const text = cue.slice(Number(atStart), cue.length - Number(atEnd));
    this.#grams[hash] = 1;
    const entry = { owner, text, atStart, atEnd, lead: at + GRAM - 1 - Number(atStart) };
    if (!this.#cues.get(hash)?.push(entry)) this.#cues.set(hash, [entry]);
  }
}
