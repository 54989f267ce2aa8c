// Finds SQL that destroys data. It guards against accidents; only the database's own permissions can stop intent.

const DESTRUCTIVE_WORD = /drop|truncate|delete/i;

/** A name in quotes or brackets, and the text that is no code: strings and comments. */
const quoted = (mark: string, escapes: boolean) =>
  escapes ? String.raw`${mark}[^${mark}\\]*(?:\\[^][^${mark}\\]*)*${mark}?` : `${mark}[^${mark}]*${mark}?`;
const SHARED = [
  "--[^\\n]*",
  // MySQL runs what stands in `/*! */`, so only the marks around it are taken.
  String.raw`/\*!\d*|\*/|/\*[^]*?(?:\*/|$)`,
  String.raw`(?<![\w$])(\$[a-z_]{0,30}\$)[^]*?(?:\1|$)`,
  String.raw`\[[\w ]{1,128}\]`,
  quoted("`", false),
];

/** Databases disagree on where a string or a comment ends, so a text is read in both ways. */
const DIALECTS = [
  [...SHARED, String.raw`\be${quoted("'", true)}`, quoted("'", false), quoted('"', false), "(?<![^\\n])#[^\\n]*"],
  [...SHARED, quoted("'", true), quoted('"', true), "#[^\\n]*"],
].map((patterns) => new RegExp(patterns.join("|"), "gi"));

/** PostgreSQL runs this string at once. */
const DO_BLOCK = /\bdo\s{0,9}(?:language plpgsql\s{0,9})?(\$[a-z_]{0,30}\$)([^]*?)(?:\1|$)/gi;

const OPENS_STATEMENT =
  /^\(* ?(?:alter|begin|create|declare|delete|do|drop|else|end|exec|explain|go|if|insert|match|merge|pragma|select|set|start|truncate|update|use|with)\b/i;

const OBJECT = "table|database|schema|view|index|trigger|function|procedure|routine|sequence|type|domain|extension|" +
  "role|user|owned|policy|rule|event|tablespace|keyspace|collection|column|constraint|partition|dictionary|stream|stage|catalog|login|server";

/** In `ON DELETE CASCADE`, `GRANT TRUNCATE ON` and `TRUNCATE(1.5, 0)`, the words destroy nothing. */
const DESTROYS = [
  new RegExp(String.raw`\bdrop(?= (?:(?:temporary|temp|materialized|foreign) )?(?:${OBJECT}) \S)`, "i"),
  /(?<=^alter table (?:\S+ ){1,4})drop(?= (?!default\b|not null\b)\S)/i,
  /\bdelete(?= (?!on )(?:\S+ ){0,3}from[ (])|^delete(?= [\w.?]+(?: where |$))|(?<=\b(?:then|detach) )delete\b/i,
  /(?:^|(?<=\b(?:begin|then) ))truncate(?= (?:only )?[^\s(,]+(?:$| ?,| (?:cascade|restrict|restart|continue)\b))|\btruncate(?= (?:table|partition) )/i,
];

/** Where no name says that a text is SQL, "Drop the old parser" and "delete everything" are not. */
const PLAINLY_SQL =
  /\b(?:DROP|TRUNCATE|DELETE)\b|\b(?:(?:drop \w+|truncate table)(?: if exists)?|delete from) \S+(?:,| where | cascade\b|$)/;

/** The word by which a text drops, truncates or deletes, if it is SQL that does. */
export function destructiveSql(text: string, isNamedSql: boolean): string | undefined {
  if (!DESTRUCTIVE_WORD.test(text)) return undefined;
  for (const statement of DIALECTS.flatMap((dialect) => statementsOf(text, dialect))) {
    if (!OPENS_STATEMENT.test(statement) || (!isNamedSql && !PLAINLY_SQL.test(statement))) continue;
    const word = DESTROYS.map((pattern) => pattern.exec(statement)?.[0]).find(Boolean);
    if (word) return word.toUpperCase();
  }
}

/** The statements, with a space for each comment and a placeholder for each string and quoted name. */
function statementsOf(text: string, dialect: RegExp): string[] {
  const code = text.replace(DO_BLOCK, "do $2;").replace(dialect, (skipped) => /^[-/*#]/.test(skipped) ? " " : " ? ");
  return code.split(";").map((statement) => statement.replace(/\s+/g, " ").replace(/ ?\. ?/g, ".").trim());
}
