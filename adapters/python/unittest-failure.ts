import type { Failure } from "../types.ts";
import { toFault } from "../python-traceback/raised.ts";
import { readTraceback } from "../python-traceback/traceback.ts";

/** What unittest prints about one test. */
export interface Block {
  kind: string;
  title: string;
  /** Undefined while in the heading, which may hold a docstring. */
  body?: string[];
}

/** A test as unittest names it: `test_level (tests.StockTest.test_level) (item='bolt')`. */
export const TEST_NAME = String.raw`([\w.]+) \(([\w.<>]*)\)((?: [[(].*)?)`;

const NAME = new RegExp(`^${TEST_NAME}$`);
const CAPTURED = /^Std(?:out|err):$/;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)?$/;

/** Reads what stands under a `FAIL:` or `ERROR:` line. */
export function readFailure(title: string, body: readonly string[]): Failure {
  const captured = body.findIndex((line, index) => CAPTURED.test(line) && body[index - 1] === "");
  const output = captured < 0 ? [] : body.slice(captured).filter((line) => line !== "" && !CAPTURED.test(line));
  const traceback = captured < 0 ? body : body.slice(0, captured);
  const fault = toFault(
    readTraceback(traceback.filter((line) => !line.startsWith("ImportError: Failed to import test module: "))),
  );

  const [, method, path, subtest] = NAME.exec(title) ?? [];
  if (!method) return { ...fault, id: title, output };
  if (path.startsWith("unittest.loader._FailedTest")) return { ...fault, id: method, output };
  if (FIXTURE.test(method)) return { ...fault, id: path, phase: method, output };

  // Before Python 3.11 the path ended with the class.
  const owner = path.endsWith(`.${method}`) ? path.slice(0, -method.length - 1) : path;
  const module = `${owner.split(".").at(-2)}.py`;
  const testFile = fault.frames?.findLast(({ file, name }) => name === method || file.endsWith(module))?.file;
  const phase = fault.frames?.findLast(({ name }) => FIXTURE.test(name ?? ""))?.name;
  // The module is worth its tokens only where no file shows it.
  const suite = testFile ? owner.slice(owner.lastIndexOf(".") + 1) : owner;
  return { ...fault, id: `${suite}.${method}${subtest}`, testFile, phase, output };
}
