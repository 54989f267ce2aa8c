/** `npm test` may count on bash alone. test/live/shells.test.ts runs the same tests with the others. */
export const shells = { tested: ["bash"] };
