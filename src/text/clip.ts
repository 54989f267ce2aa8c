/**
 * Takes the middle out of a text longer than `max`, between characters, and says how much is gone. `length` is that of
 * the whole, where `text` is only its ends.
 */
export function clip(text: string, max: number, length = text.length): string {
  if (text.length <= max) return text;
  const keep = Math.max(0, max - cutMark(length).length);
  const head = boundary(text, Math.ceil(keep / 2), -1);
  const tail = boundary(text, text.length - Math.floor(keep / 2), 1);
  return text.slice(0, head) + cutMark(length - text.length + tail - head) + text.slice(tail);
}

/** Stands for characters that were taken out of a line. */
export function cutMark(chars: number): string {
  return `…[${chars} chars]…`;
}

/** What continues the character before it: a low surrogate, a combining mark, a joiner or what it joins, a skin tone. */
const CONTINUES = /[\udc00-\udfff\u0300-\u036f\u200d\ufe0f]|\ud83c[\udffb-\udfff]|(?<=\u200d)[^]/y;

function boundary(text: string, index: number, step: number): number {
  for (; index > 0 && index < text.length; index += step) {
    CONTINUES.lastIndex = index;
    if (!CONTINUES.test(text)) break;
  }
  return index;
}
