import { countEach } from "../collections.ts";
import { changesInText } from "../formats/diff.ts";
import { type Evidence, excerpt, isComparedValue } from "../rank/excerpt.ts";
import { EVIDENCE } from "../rank/weights.ts";
import { clip } from "../text/clip.ts";
import { plural } from "../text/plural.ts";
import { formatPlace } from "./places.ts";
import type { Caps } from "./table.ts";
import type { Cause, Failure, Frame, Place } from "./types.ts";

/** A statement that only hands over the message. */
const THROWS = /^(?:raise|throw|panic!?|(?:self\.|pytest\.|assert\.)?fail|t\.(?:Error|Fatal)f?)[ (]/;
const STRING = /"(?:[^"\\]|\\.){0,300}"|'(?:[^'\\]|\\.){0,300}'/g;
const NAME = /\b[A-Za-z_]\w*\(?/g;
/** The words of assertions themselves, which say nothing of what is checked. */
const ASSERTING =
  /^(?:(?:assert|Assert|expect|XCTAssert|EXPECT_|ASSERT_|to[A-Z])\w*|self|this|await|to|be|not|in|is|(?:deep|strict)\w*|eq\w*|t|true|false|truthy|falsy|null|undefined|None|new|soft)\(?$/;
const COMPARES = / (?:[!=]=|[<>]=?|(?:not )?in|is) /;
const RULE = /^\s*[\u2500-\u257f]{20,}\s*$/;
/** A tree's branch with its label, before a line of a text. */
const BODY_LEAD = /^[\s│|]*(?:[├└]─* [\w ]{1,20}: )?/;
/** With fewer lines, a text that stands twice is not worth a gap. */
const MIN_BODY_LINES = 6;
/** The errors between a failure and its root cause that are shown, beside those with a place in the project. */
const MAX_WRAPPERS = 2;
/** A recursion is recognised where it goes through up to this many calls. */
const RECURSION_CYCLE = 3;

/** What stands under a failure's row. `shown` is the place in the row, and `shared` says that other tests share it. */
export function evidenceOf(failure: Failure, shown: Place, shared: boolean, caps: Caps): Evidence[] {
  const { message, diff = [] } = failure;
  const [details, output] = [
    withoutPadding(failure.details),
    countRepeats(filled(failure.output).filter((line) => !RULE.test(line) && line.trim() !== message)),
  ];
  const subject = { message, isNeedless: comparedLines(diff, [...details, ...output]) };
  const statement = statementOf(failure, caps);
  const isAtStatement = formatPlace(shown) === formatPlace(failure);
  const rest = excerpt(details, "details", caps.details, subject);
  // Where the message is the first of the compared values, the others follow it directly.
  const others = isComparedValue(message)
    ? rest.findLastIndex(({ discount }) => discount === EVIDENCE.compared) + 1
    : 0;
  return [
    ...rest.toSpliced(others, 0, ...isAtStatement ? statement : []),
    ...excerpt(diff, "diff", caps.diff),
    ...traceOf(failure, shown, shared, caps),
    ...isAtStatement ? [] : statement,
    ...causesOf(failure, caps),
    ...excerpt(output, "output", caps.output, subject),
  ];
}

/** The frame of the test itself, or else the innermost one in its file. */
export function testFrameOf(failure: Failure): Frame | undefined {
  const inFile = failure.frames?.filter(({ file }) => file === failure.testFile) ?? [];
  return inFile.findLast((frame) => frame.name && isTestFrame(frame, failure)) ?? inFile[0];
}

function isTestFrame({ file, name = "" }: Frame, { id, testFile }: Failure): boolean {
  return file === testFile && id.includes(name);
}

function filled(lines: readonly string[] = []): string[] {
  return lines.filter((line) => line.trim() !== "");
}

/** Blank lines go, except inside a quoted string of several lines, where one may be the very difference. */
function withoutPadding(lines: readonly string[] = []): string[] {
  const opensOrCloses = lines.map((line) => line.replace(/\\./g, "").split('"').length % 2 === 0);
  const lastQuote = opensOrCloses.lastIndexOf(true);
  let isInString = false;
  return lines.filter((line, index) => {
    if (opensOrCloses[index]) isInString = !isInString;
    return line.trim() !== "" || (isInString && index < lastQuote);
  });
}

/** A line that stands several times in a row, once with its count. */
function countRepeats(lines: readonly string[]): string[] {
  const counted: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (lines[end] === lines[start]) end++;
    counted.push(end - start > 1 ? `${lines[start]} (×${end - start})` : lines[start]);
  }
  return counted;
}

/** Some tools print the compared texts whole beside their diff. Returns a test for those lines, which stand twice. */
function comparedLines(diff: readonly string[], lines: readonly string[]): ((line: string) => boolean) | undefined {
  if (lines.length < MIN_BODY_LINES || (diff.length === 0 && !changesInText(lines).includes(true))) return undefined;
  const bodyOf = (line: string) => line.replace(BODY_LEAD, "").replace(/^[-+]\s*/, "").trimEnd();
  const counts = countEach([...diff, ...lines].map(bodyOf));
  const standsTwice = (line: string) => counts.get(bodyOf(line))! > 1;
  return lines.filter(standsTwice).length >= MIN_BODY_LINES ? standsTwice : undefined;
}

/** The failing statement on one line, unless the message shows what was compared. */
function statementOf({ statement = [], message, details = [], diff }: Failure, caps: Caps): Evidence[] {
  const lines = filled(statement).map((line) => line.trim());
  const isJoined = (at: number) => at === 0 || /[[({]$/.test(lines[at - 1]) || /^[\])}.]/.test(lines[at]);
  const source = lines.map((line, at) => isJoined(at) ? line : ` ${line}`).join("").replace(/;$/, "");
  const said = [message, ...details].join("\n");
  if (source === "" || said.includes(source) || (THROWS.test(source) && message !== "")) return [];
  const names = (source.replace(STRING, "").match(NAME) ?? []).filter((name) => !ASSERTING.test(name));
  const calls = names.filter((name) => name.endsWith("("));
  const words = new Set([said, ...diff ?? []].join("\n").match(/\w+/g));
  // A statement of nothing but literals has said all with its values.
  const literals = source.match(STRING)?.join().match(/\w+/g) ?? [];
  if (names.length === 0 && literals.every((word) => words.has(word))) return [];
  // pytest's `where 90 = total([…])` names the calls, and gives their arguments as values.
  const checked = calls.length > 0 && COMPARES.test(message) ? calls : names;
  if (COMPARES.test(message) && checked.every((name) => words.has(name.replace("(", "")))) return [];
  // The rest of a long statement is the expected value, which the diff shows.
  const isLong = diff && lines.length > 1 && source.length > caps.asideChars / 2;
  return [{ text: `> ${isLong ? `${lines[0]} …` : clip(source, caps.asideChars)}`, discount: EVIDENCE.statement }];
}

/** The project's frames, innermost first, without what the row says. */
function traceOf(failure: Failure, shown: Place, shared: boolean, caps: Caps): Evidence[] {
  const { file, line, libraryFrames = 0, id, testFile } = failure;
  const isCrash = id === "" && !testFile;
  let { frames = [] } = failure;
  const isInTrace = frames.some((frame) => frame.file === file && frame.line === line);
  if (file && !isInTrace) frames = [{ file, line }, ...frames];
  const calls = frames.flatMap((frame, index) => {
    const place = formatPlace(frame);
    const name = isTestFrame(frame, failure) && !(shared && index > 0) ? undefined : frame.name;
    const isInRow = place === formatPlace(shown) && (index === 0 || index === frames.length - 1);
    if (!isInRow) return `${place} ${name ?? ""}`.trim();
    return index === 0 && name && file !== testFile && !id.includes(name.split(/\W+/).at(-1)!) ? `in ${name}` : [];
  });
  const dropped = isCrash && libraryFrames > 0 ? [`… ${plural(libraryFrames, "library frame")}`] : [];
  const text = [callChain(calls, caps.frames), ...dropped].filter(Boolean).join("; ");
  const hasPlace = formatPlace(shown) !== formatPlace(failure);
  return text ? [{ text, discount: hasPlace ? EVIDENCE.place : EVIDENCE.frames }] : [];
}

/** Calls on one line, with recursion counted. */
function callChain(texts: readonly string[], max: number): string {
  const calls: { text: string; times: number }[] = [];
  for (const text of texts) {
    const again = calls.slice(-RECURSION_CYCLE).find((call) => call.text === text);
    if (again) again.times++;
    else calls.push({ text, times: 1 });
  }
  const chain = calls.map(({ text, times }) => times > 1 ? `${text} ×${times}` : text);
  if (chain.length > max) chain.splice(Math.ceil(max / 2), chain.length - max, `… ${chain.length - max} frames`);
  return chain.length === 0 ? "" : (chain[0].startsWith("in ") ? "" : "at ") + chain.join(" < ");
}

/** The root cause in full, after the errors between that add something to it. */
function causesOf(failure: Failure, caps: Caps): Evidence[] {
  const { causes = [] } = failure;
  const said = new Set([failure, ...failure.frames ?? []].map(formatPlace));
  const evidence: Evidence[] = [];
  let skipped = 0;
  for (const [index, cause] of causes.entries()) {
    const next = causes[index + 1];
    const frames = (cause.frames ?? []).filter((frame) => !said.has(formatPlace(frame)));
    const message = next ? ownPart(cause, next) : cause.message;
    if (next && frames.length === 0 && caps.asideChars < Infinity) {
      if (message === undefined) continue;
      if (index < causes.length - 1 - MAX_WRAPPERS) {
        skipped++;
        continue;
      }
    }
    if (skipped > 0) evidence.push({ text: `… ${plural(skipped, "cause")}`, discount: EVIDENCE.wrapper });
    skipped = 0;
    for (const frame of frames) said.add(formatPlace(frame));
    const discount = next ? EVIDENCE.wrapper : EVIDENCE.rootCause;
    const text = next ? clip(message ?? cause.message, caps.asideChars) : cause.message;
    const chain = callChain(frames.map((frame) => `${formatPlace(frame)} ${frame.name ?? ""}`.trim()), caps.frames);
    evidence.push({ text: `caused by: ${text}`, discount });
    for (const line of excerpt(filled(cause.details), "details", next ? caps.output : caps.details)) {
      evidence.push({ ...line, discount: next ? discount + line.discount : line.discount / 2 });
    }
    if (chain) evidence.push({ text: chain, discount: next ? discount : EVIDENCE.members });
  }
  return evidence;
}

/** A wrapper's message without the end that quotes the error inside it. Undefined where only its type would be left. */
function ownPart({ message, details }: Cause, inner: Cause): string | undefined {
  const withoutType = inner.message.replace(/^[\w.$]+: /, "");
  const quoted = [inner.message, withoutType].find((text) => text !== "" && message.endsWith(text));
  if (!quoted) return message;
  const own = message.slice(0, -quoted.length);
  return /^(?:[\w.$]+: )?$/.test(own) && !details?.length ? undefined : `${own}…`;
}
