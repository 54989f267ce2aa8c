/** The most that each kind of line weighs. A report's first failure has 96, its evidence 70 or more, a warning 52. */
export const TOP = { pinned: 100, verdict: 97, alarm: 93, end: 90, heading: 88, rare: 84, mention: 76, warning: 60 };

/** From this weight on, a line helps to explain the run. */
export const RELEVANT = 50;

/** What a line weighs for which nothing speaks. */
export const ORDINARY = 28;
