const GUTTER = /^ {0,12}(?:[>❯] {0,8})?\d{0,7} {0,3}[|│┃](?: |$)/;
const CARETS = /^[\s|│]*[\^~][\s\^~-]*$/;

/** Whether a line is part of a source excerpt: behind a line-number gutter, or nothing but carets. */
export function isCodeFrame(text: string): boolean {
  return GUTTER.test(text) || CARETS.test(text);
}
