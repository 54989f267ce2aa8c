import { isLibrary } from "../python-traceback/raised.ts";

const ARGUMENT = /^\w+ = /;
const NEXT_ARGUMENT = /, (?=\w+ = )/;
const FRAME_END = /^((?:[A-Za-z]:)?[^\s:>][^:]*):\d+: [\w.]+$/;
/** Values that tell only their type, and fixtures that are pytest's own. */
const OPAQUE = /^\w+ = <.*(?: at 0x[\da-f]+| id='\d+')>$|^(?:cls|request|tmp_path|tmpdir) = /i;

/**
 * The arguments of the project's function in which a long traceback ends, as one line. Those of a test are fixtures, or
 * stand in its name, unless pytest had to number them there: `test_load[config0]`.
 */
export function readArguments(body: readonly string[], title: string, said: string): string[] {
  const end = body.findLastIndex((line) => FRAME_END.test(line));
  if (end < 0 || isLibrary(FRAME_END.exec(body[end])![1])) return [];
  const frame = body.slice(body.findLastIndex((line, index) => index < end && line.startsWith("_ _ _ ")) + 1, end);
  if (!frame.some((line) => ARGUMENT.test(line))) return [];
  const source = frame.findIndex((line) => /^[ >] {3}/.test(line));
  const definition = frame.find((line) => /^[ >] {3} *(?:async )?def /.test(line)) ?? "";
  const isTest = title.includes(/def (\w+)/.exec(definition)?.[1] ?? "\n");
  const numbered = new Set(
    title.slice(title.indexOf("[") + 1).match(/\w+/g)?.map((word) => word.replace(/\d{1,6}$/, "#")),
  );
  const telling = frame.slice(0, Math.max(0, source)).filter((line) => ARGUMENT.test(line))
    .flatMap((line) => line.split(NEXT_ARGUMENT))
    .filter((argument) => {
      const name = argument.slice(0, argument.indexOf(" "));
      const value = argument.slice(name.length + 3);
      return !OPAQUE.test(argument) && (!isTest || numbered.has(`${name}#`)) &&
        !said.includes(value.length > 3 ? value : argument);
    });
  return telling.length > 0 ? [telling.join(", ")] : [];
}
