const TIMESTAMP = /^\ufeff?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z /;

/** Finds what a CI service puts before each line of one stream. */
export class CiPrefixes {
  /** The length of a line's prefix, or 0. */
  lengthIn(text: string): number {
    return TIMESTAMP.exec(text)?.[0].length ?? 0;
  }
}
