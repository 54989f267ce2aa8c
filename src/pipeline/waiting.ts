import { startsJson } from "../formats/json/starts-json.ts";

const DEBUGGER_PROMPT = /(?:\(Pdb\+*\)|ipdb>|\(gdb\)|\(lldb\)|\(dlv\)|debug>|\(byebug\)) $/;
const WATCH_MODE = /(?:Watching|Waiting) for (?:file )?changes|^Watch Usage|press h to show help|\[nodemon\]/i;
const QUESTION = /(?:(?<!:):|[?>$#]|\[[yY]\/[nN]\]|\([yY](?:es)?\/[nN]o?\)) ?$/;
const PROGRESS_MARKS = /^[.FEsSxX·]+$/;

/** Whether output that has fallen silent is waiting for a person: at a debugger's prompt, or in a watch mode. */
export function awaitsUser(lastLines: readonly string[], unfinishedLine: string): boolean {
  return DEBUGGER_PROMPT.test(unfinishedLine) || lastLines.some((line) => WATCH_MODE.test(line));
}

/**
 * Whether an unfinished line should be shown now. Where the rest of it is `expected`, by an adapter in mid-run or by
 * an open document, only a question is.
 */
export function isPrompt(line: string, expected: boolean): boolean {
  if (line === "" || line.includes("\r") || PROGRESS_MARKS.test(line) || startsJson(line)) return false;
  return !expected || QUESTION.test(line);
}
