import { groupBy } from "../collections.ts";
import { type Evidence, excerpt } from "../rank/excerpt.ts";
import { EVIDENCE } from "../rank/weights.ts";
import { cluster } from "./cluster.ts";
import { countByFile, formatPlace, formatPlaces, withFilesOnce } from "./places.ts";
import type { Caps, Table, TableRow } from "./table.ts";
import type { Diagnostic } from "./types.ts";
import { maskValues, valuesIn } from "./values.ts";

/** With fewer messages of one shape, each is said in full. */
const MIN_VARIANTS = 5;
const MIN_ALIKE = 3;
/** This many places fit in a row's cell, and are no longer than a count of them. */
const FEW_PLACES = 4;
const PLACES_PER_LINE = 12;
const LEAD = /^(?:help|note): (?:[^:`]|`[^`]{1,100}`){1,200}: /;

/** Errors, warnings and notes, each with one row for a message and all its places. */
export function diagnosticTables(diagnostics: readonly Diagnostic[], caps: Caps): Table[] {
  return (["error", "warning", "note"] as const).map((severity) => {
    const ofSeverity = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    const messages = [...groupBy(ofSeverity, (diagnostic) => `${diagnostic.code} ${wording(diagnostic)}`).values()];
    const shapes = cluster(messages, [
      { key: ([first]) => `${first.code} ${maskValues(wording(first))}`, min: MIN_VARIANTS },
    ]);
    const max = severity === "error" ? caps.errorPlaces : caps.warningPlaces;
    const rows = cluster(shapes.map((variants) => toRow(variants, max, caps)), [
      // Longer explanations read better apart.
      { key: ({ loc, label, msg, notes }) => `${label} ${msg} ${notes.length === 1 ? "" : loc}`, min: MIN_ALIKE },
      // So do rows that differ in more than the code that is suggested.
      { key: ({ loc, label, msg, notes }) => `${label} ${msg} ${upToSuggestion(notes) ?? loc}`, min: 2 },
    ]).map((alike) => joinRows(alike, max));
    return { noun: severity, labelColumn: "code", rows };
  });
}

/** Rows with one message and different details: the later ones give their place and what is new in their details. */
function joinRows([first, ...others]: TableRow[], max: number): TableRow {
  const said = first.notes.map(({ text }) => text);
  const later = others.slice(0, max).map(({ loc, notes }) => {
    const fresh = notes.filter(({ text }) => !said.includes(text)).map(({ text }) => withoutSaidLead(text, said));
    return [loc === first.loc && fresh.length > 0 ? "" : loc, fresh.join(" | ")].filter(Boolean).join(": ");
  });
  const countOf = (rows: TableRow[]) => rows.reduce((sum, { count }) => sum + count, 0);
  if (others.length > max) later.push(`… ${countOf(others.slice(max))} more`);
  const notes = later.map((text) => ({ text, discount: EVIDENCE.members }));
  return { ...first, notes: [...first.notes, ...notes], count: first.count + countOf(others) };
}

/** Details without the code of the suggestion that ends them; undefined where none does. */
function upToSuggestion(notes: Evidence[]): string | undefined {
  const lead = LEAD.exec(notes.at(-1)?.text ?? "")?.[0];
  return lead && [...notes.slice(0, -1).map(({ text }) => text), lead].join("\n");
}

/** `help: change this to: …` needs its lead only once. */
function withoutSaidLead(text: string, said: string[]): string {
  const lead = LEAD.exec(text)?.[0];
  return lead && said.some((line) => line.startsWith(lead)) ? text.slice(lead.length) : text;
}

function wording({ message, details }: Diagnostic): string {
  return details?.length ? `${message}\n${details.join("\n")}` : message;
}

/** A row for messages of one shape. Each variant is the diagnostics that have the very same message. */
function toRow(variants: Diagnostic[][], maxPlaces: number, caps: Caps): TableRow {
  const [[first]] = variants;
  const all = variants.flat();
  const inCell = variants[0].length <= FEW_PLACES ? variants[0] : [first];
  const rest = [variants[0].slice(inCell.length), ...variants.slice(1)];
  const places = all.length - inCell.length;
  const more = places > 0 ? otherPlaces(rest, valuesIn(wording(first)), maxPlaces, caps) : [];
  return {
    loc: inCell.length > 1 ? formatPlaces(inCell) : formatPlace(first),
    label: first.code ?? "",
    msg: first.message,
    count: all.length,
    notes: [
      ...excerpt(first.details ?? [], "details", caps.details),
      ...more.map((text, index) => ({
        ...index === 0 ? { text: `+${places}: ${text}`, places } : { text },
        discount: EVIDENCE.members + EVIDENCE.morePlaces * index,
      })),
    ],
  };
}

/** Each variant's places, after the values in which it differs from the row's message. */
function otherPlaces(variants: Diagnostic[][], said: string[], max: number, caps: Caps): string[] {
  // Counting the last few by file would be no shorter than listing them.
  if (variants.reduce((sum, { length }) => sum + length, 0) <= max + FEW_PLACES) max = Infinity;
  // Another value is a fact of its own, and another place of the same message is not.
  const maxVariants = variants.flat()[0].severity === "error" ? Math.max(max, caps.errorVariants) : max;
  const entries: string[] = [];
  const unlisted: string[] = [];
  // Each variant gets its share of the places, so that a frequent one does not hide the rare ones.
  const share = Math.max(1, Math.floor(max / variants.filter(({ length }) => length > 0).length));
  for (const variant of variants) {
    const listed = entries.length < maxVariants ? variant.slice(0, share) : [];
    for (const { file = "" } of variant.slice(listed.length)) unlisted.push(file);
    if (listed.length === 0) continue;
    const values = new Set(valuesIn(wording(listed[0])).filter((value, index) => value !== said[index]));
    entries.push([formatPlaces(listed), ...values].join(" "));
  }
  if (unlisted.length > 0) entries.push(`… ${unlisted.length} more in ${countByFile(unlisted, caps.names)}`);
  const lines: string[] = [];
  for (let at = 0; at < entries.length; at += PLACES_PER_LINE) {
    lines.push(withFilesOnce(entries.slice(at, at + PLACES_PER_LINE)).join("; "));
  }
  return lines;
}
