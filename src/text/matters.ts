/** The grades of trouble that a line can report. */
export const CALM = 0;
export const WARNING = 1;
/** Trouble in the run of a sentence: `could not open the file`. */
export const MENTION = 2;
/** Trouble as tools announce it: `error:`, `FAILED`, `Segmentation fault`. */
export const ALARM = 3;

interface Word {
  grade: number;
  /** What has to stand at the word's start for it to count. */
  phrase?: RegExp;
  /** It is an alarm where it leads the line, is in capitals, is counted, or is set off like a label. */
  announces?: boolean;
}

const ANNOUNCING = "error errors err fail failed failure failures failing fatal panic exception aborted aborting " +
  "killed critical severe crashed terminated";
const MENTIONING = "abort assertion cannot conflict crash deadlock denied exceeded forbidden illegal incompatible " +
  "invalid mismatch mismatched missing refused rejected unable unauthorized unavailable uncaught undeclared undefined " +
  "unexpected unhandled unmet unreachable unrecognized unresolved unsatisfied unsupported violation violations";
const ALARMING = "panicked segfault sigabrt sigbus sigkill sigsegv oomkilled enoent eacces enospc enomem " +
  "eaddrinuse econnrefused econnreset etimedout";

/** Each starts with a whole word, by which it is found. */
const ALARMING_PHRASES = [
  /traceback \(most/,
  /segmentation (?:fault|violation)/,
  /bus error/,
  /error [1-9]\d*$/,
  /core dumped/,
  /permission denied/,
  /command not found/,
  /out of memory/,
  /stack overflow/,
  /caused by:/,
  /no (?:such file|space left|rule to make|module named)/,
  /not ok\b(?!.{0,300}# (?:todo|skip))/,
  /undefined (?:reference|symbol)/,
  /assertion .{0,200}failed/,
  /sanitizer:/,
];
const MENTIONING_PHRASES = [
  /timed out/,
  /timeout (?:of|after|exceeded|expired|waiting|while)/,
  /not (?:found|defined|exist|match|permitted|allowed|installed|available|supported|formatted|in scope|me+t\b)/,
  /no (?:such|matching|tests? (?:found|ran))/,
  /could not/,
  /couldn['’]t/,
  /can['’]t/,
  /expected(?::| .{0,200}\b(?:but|got|to|found|actual)\b)/,
  /unknown (?:option|command|flag|argument|type|revision|host)/,
  /exit (?:code|status):? -?[1-9]/,
  /exited (?:with )?(?:code |status )?\(?-?[1-9]/,
  /non-zero (?:exit|code|status)/,
  /too many /,
  /bad gateway/,
  /connection (?:reset|lost)/,
];

/** How far a word's context reaches, and how close to a line's start or end a mark has to stand. */
const NEAR_CHARS = 40;
const NEGATED_BEFORE = /(?:^|[^\w.])(?:0|no|zero|without|expected|allowed|ignored?) (?:\w+ )?$/i;
const NEGATED_AFTER =
  /(?:\(s\))?"? ?[:=] {0,9}(?:0(?![\w:]|\.\d| [a-z]+\b(?![:=]))|null\b|nil\b|<nil>|none\b|false\b|""|\[\])/iy;
const COUNTED = /(?:^|[\s(])[1-9]\d* (?:\w+ )?$/;
const NAME_GOES_ON = /[\d_/\\(@]|[-.][a-z]|::/iy;
const LABEL_ENDS = /[:\]!]|\[\w|\s[A-Z]+\d+:/y;
const CLASS_NAME = /(?:^|[^A-Za-z])[A-Z][A-Za-z]*$/;
const PASSED =
  /^\s*(?:\[\w+\] +)?(?:[✓✔√]|ok\b|(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL)\b|--- (?:PASS|SKIP)|=== RUN|\[ +(?:OK|RUN) +\])/;
const PASSED_AT_END = /(?:\.\.\.? ?ok|\bPASSED(?: +\[ *\d+%\])?|\) *passed \([\d.]+ seconds\)\.?)$/;
const CROSS = /^\s*(?:\[\w+\] +)?[✗✖✘✕❌⨯×●] /;

const words = new Map<number, Word[]>();
/** Whether any word has these low bits in its hash, which spares most words the look-up. */
const known = new Uint8Array(1 << 14);

function learn(text: string, word: Word): void {
  const hash = [...text].reduce((hash, letter) => addLetter(hash, letter.charCodeAt(0)), 0);
  known[hash & (known.length - 1)] = 1;
  words.set(hash, [...words.get(hash) ?? [], word]);
}

function addLetter(hash: number, code: number): number {
  return (Math.imul(hash, 0x01000193) + (code | 0x20)) & 0x3fffffff;
}

function learnAll(): void {
  for (const [grade, phrases] of [[ALARM, ALARMING_PHRASES], [MENTION, MENTIONING_PHRASES]] as const) {
    for (const { source } of phrases) learn(/^[a-z]+/.exec(source)![0], { grade, phrase: new RegExp(source, "iy") });
  }
  for (const text of ANNOUNCING.split(" ")) learn(text, { grade: MENTION, announces: true });
  for (const text of MENTIONING.split(" ")) learn(text, { grade: MENTION });
  for (const text of ALARMING.split(" ")) learn(text, { grade: ALARM });
  for (const text of ["warn", "warning", "warnings", "deprecated"]) learn(text, { grade: WARNING });
}

/** Whether a line says that something went wrong. */
export function matters(text: string): boolean {
  return troubleIn(text) >= MENTION;
}

/** The grade of the worst trouble that a line reports. `found` is given the index of each word that raises the grade. */
export function troubleIn(text: string, found?: (index: number) => void): number {
  if (words.size === 0) learnAll();
  let worst = CALM;
  for (let index = 0, { length } = text; index < length && worst < ALARM;) {
    let code = text.charCodeAt(index);
    if (((code | 0x20) - 0x61) >>> 0 > 25) {
      if (code >= 0xd7 && index < NEAR_CHARS && CROSS.test(text)) return ALARM;
      index++;
      continue;
    }
    // A word ends where a small letter meets a capital, so that `TypeError` holds `Error`.
    const start = index;
    let hash = 0;
    for (; (code - 0x41) >>> 0 < 26; code = ++index < length ? text.charCodeAt(index) : 0) hash = addLetter(hash, code);
    const capitals = index - start;
    for (; (code - 0x61) >>> 0 < 26; code = ++index < length ? text.charCodeAt(index) : 0) hash = addLetter(hash, code);
    let from = start;
    if (capitals > 1 && index - start > capitals) {
      from += capitals - 1;
      hash = 0;
      for (let at = from; at < index; at++) hash = addLetter(hash, text.charCodeAt(at));
    }
    if (known[hash & (known.length - 1)] === 0) continue;
    for (const word of words.get(hash) ?? []) {
      const grade = gradeOf(word, text, from, index);
      if (grade <= worst) continue;
      worst = grade;
      found?.(from);
    }
  }
  return worst > CALM && hasPassed(text) ? CALM : worst;
}

/** Whether a line reports a test that passed or was skipped, whatever its name says. */
export function hasPassed(text: string): boolean {
  return PASSED.test(text) || ("kD].)".includes(text[text.length - 1]) && PASSED_AT_END.test(text.slice(-NEAR_CHARS)));
}

function gradeOf({ grade, phrase, announces }: Word, text: string, start: number, end: number): number {
  if (phrase) return standsAt(phrase, text, start) ? grade : CALM;
  const before = text.slice(Math.max(0, start - NEAR_CHARS), start);
  const name = text.slice(start, end);
  if (/[A-Za-z]/.test(text[end] ?? "") || standsAt(NAME_GOES_ON, text, end)) return CALM;
  if (/[A-Za-z]/.test(text[start - 1] ?? "")) {
    if (!/^(?:Error|Exception|Failure|Warning)$/.test(name) || !CLASS_NAME.test(before)) return CALM;
    return announces && (end === text.length || text[end] === ":") ? ALARM : grade;
  }
  if (/[-_/\\$.]$/.test(before) && !/(?:\.\.|\w\.)$/.test(/^[A-Z]/.test(name) ? before : "")) return CALM;
  if (NEGATED_BEFORE.test(before) || standsAt(NEGATED_AFTER, text, end)) return CALM;
  if (!announces) return grade;
  const leads = start < NEAR_CHARS && !/[A-Za-z]/.test(before);
  const loud = leads || name === name.toUpperCase() || standsAt(LABEL_ENDS, text, end) || COUNTED.test(before) ||
    /^(?:Killed|Aborted)$/.test(name);
  if (loud) return ALARM;
  return name === "err" ? CALM : grade;
}

function standsAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}
