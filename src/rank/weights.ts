/** The most that each kind of line weighs. A report's first failure has 96, its evidence 70 or more, a warning 52. */
export const TOP = { pinned: 100, verdict: 97, alarm: 93, end: 90, heading: 88, rare: 84, mention: 76, warning: 60 };

/** From this weight on, a line helps to explain the run. */
export const RELEVANT = 50;

/** What a line weighs for which nothing speaks. */
export const ORDINARY = 28;

/** The first row of each of a report's tables. Later rows lose up to `later`, half of it by row `halfway`. */
export const ROW = { failure: 99, error: 96, warning: 52, note: 40, later: 26, halfway: 30 };

/** How much less a line of evidence weighs than its row. */
export const EVIDENCE = {
  rootCause: 0.5,
  /** A diff's first changed line. Each doubling of their number costs more, and so does a shape that was seen. */
  change: 0.5,
  laterChange: 1,
  likeChange: 1,
  /** Up to here, evidence is cut only by a budget. */
  essential: 5.5,
  /** The tests that share a cause, and a diagnostic's other places. */
  members: 6,
  statement: 7,
  frames: 14,
  context: 16,
  /** The rest of the message, before the bonuses. */
  details: 18,
  /** An error between the failure and its root cause. */
  wrapper: 24,
  /** What the test printed, before the bonuses. */
  output: 36,
  /** One of many lines that differ only in numbers. It is shown only where all of them are. */
  repetition: 40,
  /** An unchanged line of a diff, or of a text that a diff compares. It is shown only where nothing is cut. */
  needless: 50,
  /** For telling of trouble, naming what the message names, having a new shape, and standing at either end. */
  troubleBonus: 4,
  namedBonus: 2,
  newBonus: 1,
  endBonus: 2,
};
