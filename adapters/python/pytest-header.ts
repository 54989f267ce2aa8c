export const SESSION_START = /^=+ test session starts =+$/;

const HEADER =
  /^(?:platform \w+ -- Python |(?:rootdir|configfile|inifile|testpaths|plugins|cachedir|asyncio|django|benchmark|codspeed|metadata|timeout(?: method| func_only)?): |hypothesis profile |collecting \.\.\. ?$)/;
const COLLECTED =
  /^(?:collecting \.\.\. )?collected (\d+) items?(?: \/ \d+ [a-z]+)*\s*$|^\d+ workers? \[(\d+) items?\]$/;
const WORKERS =
  /^(?:created: \d+\/\d+ workers?|bringing up nodes\.\.\.|scheduling tests via \w+|replacing crashed worker gw\d+|\[gw\d+\] (?:\w+ )?Python \d.*|gw0 (?:I|\[\d+\])(?: \/ gw.*)?)$/;

/** Reads the lines before the first test. One that it does not know, such as a random seed, stays. */
export class Header {
  hasBanner = false;
  /** How many tests are to run. */
  selected: number | undefined;

  read(text: string): boolean {
    if (SESSION_START.test(text)) return this.hasBanner = true;
    const collected = COLLECTED.exec(text);
    if (!collected) return WORKERS.test(text) || (this.hasBanner && this.selected === undefined && HEADER.test(text));
    this.selected = Number(/ (\d+) selected/.exec(text)?.[1] ?? collected[1] ?? collected[2]);
    return true;
  }
}
