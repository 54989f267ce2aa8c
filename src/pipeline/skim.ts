import { bundleOf } from "../lines/bundle.ts";
import type { LineSplitter } from "../lines/line-splitter.ts";
import type { Row } from "../lines/types.ts";
import { startsJson } from "../text/starts-json.ts";
import type { Router } from "./router.ts";

/**
 * A block of lines as one row, where no stage would do anything with any of them. That is most of a long plain log,
 * and a row for each line would be half of its cost.
 */
export function skim(block: Row, splitter: LineSplitter, router: Router): Row | undefined {
  const bundle = bundleOf(block);
  if (!bundle || router.mayWant(bundle.text)) return undefined;
  const lines = bundle.text.split("\n");
  const isEventful = lines.some((line, index) => (index > 0 && line === lines[index - 1]) || startsJson(line));
  return isEventful || splitter.findsPrefix(bundle.text, lines) ? undefined : bundle;
}
