/** The level of a logger's line. `DEBUG` and `ERROR` also stand for the levels beyond them. */
export type LogLevel = "DEBUG" | "INFO" | "WARN" | "ERROR";

const FIELD = /(?:^|[ ,{])"?(?:(?:log[._]?|@)?level(?:name)?|lvl|severity)(?:=|": ?)"?(\w+)/i;
const CAPITALS = /\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL|TRC|DBG|INF|WRN|ERR|FTL)\b/;
const NAMES = "trace|debug|dbug|verbose|info|information|notice|warn|warning|error|fail|critical|fatal";
/** In small letters, a level counts in brackets, after a timestamp, or as a label. Last, glog's single letter. */
const LEADING = new RegExp(
  String.raw`^(?:[\d[][\d\s[\]:.,/TZ+-]{5,40}(${NAMES})\b|\[(${NAMES})\]|(${NAMES}): |([IWEF])\d{4} \d\d:)`,
  "i",
);
/** What stands before a level in a sentence, and not in a logger's line. */
const SENTENCE = /(?:^|\s)[A-Za-z][a-z]* [a-z]+ |^[A-Z][a-z]+ $|[-_/=$]$/;
const HEAD_CHARS = 100;

/** The level of a text, logfmt or JSON log line. */
export function logLevel(text: string): LogLevel | undefined {
  const field = (text.includes("evel") || text.includes("lvl") || text.includes("everity")) && FIELD.exec(text);
  if (field) return levelNamed(field[1]);
  const capitals = CAPITALS.exec(text.length > HEAD_CHARS ? text.slice(0, HEAD_CHARS) : text);
  if (capitals && !SENTENCE.test(text.slice(0, capitals.index))) return levelNamed(capitals[0]);
  const leading = LEADING.exec(text);
  return leading ? levelNamed(leading[1] ?? leading[2] ?? leading[3] ?? leading[4]) : undefined;
}

const BY_INITIAL: Record<string, LogLevel> = {};
for (
  const [level, initials] of [["DEBUG", "tdv"], ["INFO", "in"], ["WARN", "w"], ["ERROR", "efcspa"]] as const
) for (const initial of initials + initials.toUpperCase()) BY_INITIAL[initial] = level;

const KNOWN = new RegExp(`^(?:${NAMES}|severe|crit|panic|alert|emerg|eror|trc|dbg|inf|wrn|err|ftl|[iwef])$`, "i");

/** pino and bunyan number their levels in tens. */
const BY_NUMBER: Record<string, LogLevel> = {
  10: "DEBUG",
  20: "DEBUG",
  30: "INFO",
  40: "WARN",
  50: "ERROR",
  60: "ERROR",
};

function levelNamed(name: string): LogLevel | undefined {
  return KNOWN.test(name) ? BY_INITIAL[name[0]] : name.length === 2 ? BY_NUMBER[name] : undefined;
}
