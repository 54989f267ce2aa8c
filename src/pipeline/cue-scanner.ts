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

/** The last four characters, a byte of each. */
function roll(gram: number, code: number): number {
  return (gram << 8) | (code & 0xff);
}

function slotOf(gram: number): number {
  return Math.imul(gram, 0x9e3779b1) >>> 16;
}

/** Finds any of many literal cues in one pass over a line, by the rarest four characters of each. */
export class CueScanner<Owner extends { cues: readonly string[] }> {
  readonly #filter = new Uint8Array(0x10000);
  readonly #cues = new Map<number, Cue<Owner>[]>();

  constructor(owners: readonly Owner[]) {
    for (const owner of owners) for (const cue of owner.cues) this.#add(owner, cue);
  }

  /** The owners of the cues in a line, if any. */
  scan(line: string): Owner[] | undefined {
    const filter = this.#filter;
    const { length } = line;
    let found: Owner[] | undefined;
    let gram = NEWLINE;
    for (let index = 0; index < length; index++) {
      gram = roll(gram, line.charCodeAt(index));
      if (filter[slotOf(gram)] !== 0) found = this.#confirm(line, index, gram, found);
    }
    gram = roll(gram, NEWLINE);
    return filter[slotOf(gram)] !== 0 ? this.#confirm(line, length, gram, found) : found;
  }

  #confirm(line: string, index: number, gram: number, found: Owner[] | undefined): Owner[] | undefined {
    const cues = this.#cues.get(gram);
    if (!cues) return found;
    for (const { owner, text, atStart, atEnd, lead } of cues) {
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
    const at = rarestGram(cue);
    let gram = 0;
    for (let index = at; index < at + GRAM; index++) gram = roll(gram, cue.charCodeAt(index));
    const text = cue.slice(Number(atStart), cue.length - Number(atEnd));
    this.#filter[slotOf(gram)] = 1;
    const entry = { owner, text, atStart, atEnd, lead: at + GRAM - 1 - Number(atStart) };
    if (!this.#cues.get(gram)?.push(entry)) this.#cues.set(gram, [entry]);
  }
}

/** Where the four characters start that ordinary logs are least likely to hold. */
function rarestGram(cue: string): number {
  let best = 0;
  let bestScore = -1;
  let score = 0;
  for (let index = 0; index < cue.length; index++) {
    score += rarity(cue, index) - (index >= GRAM ? rarity(cue, index - GRAM) : 0);
    if (index < GRAM - 1 || score <= bestScore) continue;
    best = index - GRAM + 1;
    bestScore = score;
  }
  return best;
}

/** Indentation and rules are everywhere, small letters are common, and a line starts and ends only once. */
function rarity(cue: string, index: number): number {
  const code = cue.charCodeAt(index);
  if (code === 0x20 || (index > 0 && code === cue.charCodeAt(index - 1))) return 1;
  return code === NEWLINE ? 5 : code >= 0x61 && code <= 0x7a ? 2 : 4;
}
