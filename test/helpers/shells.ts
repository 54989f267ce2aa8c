/**
 * `npm test` may count on bash alone. test/live/shells.test.ts runs the same tests with the others, and more of them.
 * `SHELLS` names further ones, such as a bash 3.2.
 */
export const shells = { tested: process.env.SHELLS?.split(" ") ?? ["bash"], thorough: Boolean(process.env.SHELLS) };

/** The tested shells that agents run their lines in. */
export function agentShells() {
  return shells.tested.filter((shell) => shell !== "fish");
}
