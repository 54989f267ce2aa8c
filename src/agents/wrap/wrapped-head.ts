import { commandLine, fitsAny } from "../../shell/command-line.ts";
import { programName } from "../../shell/launchers.ts";
import { HEAD_ARGUMENTS, type WrapRules } from "./wrap-rules.ts";

/**
 * The head of the dev-loop command that an argument list runs, or undefined where it is not to be wrapped.
 * `decision-function.ts` is the same in shell code.
 */
export function wrappedHead(rules: WrapRules, [path = "", ...args]: readonly string[]): string | undefined {
  const program = programName(path);
  if (fitsAny(rules.refused, commandLine(program, args))) return undefined;
  let head = `${program}: `;
  for (let at = 0; at < Math.min(args.length, HEAD_ARGUMENTS); at++) {
    const word = args[at];
    if (/^[-+]|=/.test(word)) {
      if (fitsAny(rules.valued, `${program}:${word}`)) at++;
      else if (fitsAny(rules.telling, `${program}:${word}`)) head += `${word} `;
      continue;
    }
    if (fitsAny(rules.launchers, head)) return wrappedHead(rules, args.slice(at));
    const launched = fitsAny(rules.maybeLaunchers, head) && wrappedHead(rules, args.slice(at));
    if (launched) return launched;
    if (fitsAny(rules.beforeTask, head) && fitsAny(rules.refusedTasks, word)) return undefined;
    head += `${word} `;
  }
  return fitsAny(rules.wanted, head) ? head : undefined;
}
