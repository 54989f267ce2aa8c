/** Escape codes, carriage returns and the marks that turn the direction of text. Tabs and line feeds are harmless. */
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text from an untrusted file, with whatever a terminal would act on spelt out. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
