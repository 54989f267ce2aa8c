// Every weight that decides what a cut leaves out. Text, a report's rows and their evidence share a scale of 0 to 100.

/** The most that each kind of line weighs. */
export const LINE = {
  /** It matches a `keep` pattern. */
  pinned: 100,
  /** A CI service says that a step has failed. */
  verdict: 97,
  alarm: 93,
  /** The start of a file or a document. */
  documentStart: 92,
  /** The end of a failed run or step, and a line that the last passing run did not print. */
  end: 90,
  /** The name of a step that failed. */
  heading: 88,
  rare: 84,
  /** The end of a run that passed, or of a file. */
  calmEnd: 80,
  mention: 76,
  /** From here on a near-duplicate is evidence, and keeps its values. */
  evidence: 62,
  warning: 60,
  /** From here on a line helps to explain the run. */
  relevant: 50,
  start: 48,
  ordinary: 28,
  /** No discount for saying nothing new goes below this. */
  stale: 14,
  least: 10,
};

/** What a line loses. */
export const DISCOUNT = {
  /** For standing outside the steps that failed, or in a task that did not fail beside one that did. */
  passedStep: 25,
  passedTask: 20,
  /** For being the script that a CI service echoes, and for being routine, at the end of a step. */
  script: 36,
  routine: 12,
  /** For being an error that is logged beside failed tests, since passing tests log errors too. */
  besideFailedTests: 4,
  /** For having no word that a heavier line lacks, and at most for having few. */
  noNewWord: 30,
  fewNewWords: 14,
  /** For being in a report already. */
  claimed: 10,
  /** For each line from the start of the output. */
  afterStart: 2,
  /** For each time that a rare line has been said before. */
  rareAgain: 2,
};

/** The share of its weight that a line keeps if the last passing run printed it too. */
export const FAMILIAR_SHARE = 0.1;

/** A loss that grows by `each` with every doubling of a count, up to `most`. */
export const DOUBLING = {
  /** The failed steps so far, for a step's lines and for its verdict. */
  failedSteps: { each: 6, most: 12 },
  verdicts: { each: 8, most: 40 },
  /** The errors between a line and the first or the last error. */
  errorsOutward: { each: 4, most: 20 },
  /** The lines of one shape so far, and those with the very same message. */
  sameShape: { each: 3, most: 22 },
  sameMessage: { each: 4, most: 12 },
  /** The lines that stand out. */
  rareLines: { each: 6, most: Infinity },
  /** The changed lines of one sign so far. A long block of them gives way to the first changes of later failures. */
  changes: { each: 2.5, most: 13 },
};

export function lossByDoubling({ each, most }: { each: number; most: number }, count: number): number {
  return Math.min(most, each * Math.log2(count));
}

/** A loss that grows with a distance towards `most`, and is half of that at `halfway`. */
export const DISTANCE = {
  /** Lines from the end of plain output, and of a CI step, where the way from a failure to the end is longer. */
  fromEnd: { most: 50, halfway: 6 },
  fromStepEnd: { most: 50, halfway: 40 },
  fromDocumentStart: { most: 50, halfway: 100 },
  /** The characters of heavier text, which keeps a flood of lines from pushing out a report's rows. */
  heavierText: { most: 54, halfway: 3500 },
  /** The rows above, so that the first rows keep their evidence when there are very many. */
  earlierRows: { most: 26, halfway: 30 },
};

export function lossByDistance({ most, halfway }: { most: number; halfway: number }, distance: number): number {
  return most * distance / (distance + halfway);
}

/**
 * Where text stands beside a report. Its best line has at most `top`. In a failed run, lines from `least` on have at
 * least `floor`, less a point for so many characters of heavier text, so that a flood of rows leaves room for them.
 */
export const TEXT = { top: 99, floor: 92, least: 30, charsPerPoint: 100 };

/** Trouble lends its weight to the lines around it. This is what each line in between takes off. */
export const FADING = {
  fromError: 1,
  fromWarning: 4,
  blank: 2,
  passedTest: 14,
  routine: 9,
  frame: { after: 0.6, before: 2 },
  indented: { after: 0.6, before: 4 },
  indentedRepetition: { after: 1.5, before: 4 },
  other: { after: 3, before: 6 },
};

/** A long line is shown up to one of these lengths, each of which keeps this share of the line's weight. */
export const LENGTHS = [
  { chars: 120, share: 1 },
  { chars: 400, share: 1 },
  { chars: 1200, share: 0.92 },
  { chars: 4000, share: 0.78 },
  { chars: Infinity, share: 0.5 },
];

/** The first row of each kind, the totals of one among many reports, and a JSON document under `--format`. */
export const ROW = {
  failedReport: 99.5,
  failure: 99,
  error: 96,
  passedReport: 60,
  warning: 52,
  document: 50,
  note: 40,
};

/** How much less a line of evidence weighs than its row. */
export const EVIDENCE = {
  rootCause: 0.5,
  /** A diff's first changed line. A later one loses more, and so does one of a shape that was seen. */
  change: 0.5,
  likeChange: 1,
  /** The values that a check compared. A row such as "Not equal:" says nothing without them. */
  compared: 0.2,
  /** The names of a few tests that share a cause, since their row has only their count. */
  fewMembers: 0.5,
  /** The first exception that a test printed. A framework that catches one leaves the check with only a symptom. */
  printedError: 2,
  /** The frames, where they hold the failing place because the row shows the test's. */
  place: 3,
  /** Up to here, evidence is cut only by a budget. */
  essential: 5.5,
  /** The tests that share a cause, and a diagnostic's other places. */
  members: 6,
  /** For each further line of those places. */
  morePlaces: 2,
  statement: 7,
  frames: 14,
  context: 16,
  /** The rest of the message, before the bonuses. */
  details: 18,
  /** An error between the failure and its root cause. */
  wrapper: 24,
  /** What the test printed, before the bonuses. */
  output: 36,
  /** One of many lines that differ only in numbers, or a library's frame. It is shown only where all of them are. */
  repetition: 40,
  /** An unchanged line of a diff, or of a text that a diff compares. It is shown only where nothing is cut. */
  needless: 50,
  /** For telling of trouble, naming what the message names, having only new words, and standing at either end. */
  troubleBonus: 4,
  namedBonus: 1,
  newWordsBonus: 3,
  endBonus: 2,
};

/** The first failure's message, statement and frames lose only this share of that. */
export const FIRST_FAILURE_SHARE = 1 / 3;
