/** The lines of libtest, the harness in every Rust test binary. */
export const RUNNING = /^running (\d+) tests?$/;
export const RESULT =
  /^test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured; (\d+) filtered out(?:; finished in ([\d.]+)s)?$/;
export const CAPTURED = /^---- (.+) stdout ----$/;

const MODE = / - (?:should panic|compile fail|compile)$/;

/** Splits `test <name> ... <outcome>`. A serial run prints the name first, so the outcome may be anything. */
export function readTestLine(text: string): { name: string; outcome: string } | undefined {
  const dots = text.startsWith("test ") ? text.indexOf(" ...") : -1;
  if (dots < 0) return undefined;
  const name = text.slice(5, dots).trimEnd().replace(MODE, "");
  return { name, outcome: text.slice(dots + 5) };
}
