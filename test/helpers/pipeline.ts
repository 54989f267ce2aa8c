import { ADAPTERS } from "../../adapters/mod.ts";
import { DEFAULT_SETTINGS } from "../../src/config/default-settings.ts";
import { LineSplitter } from "../../src/lines/line-splitter.ts";
import { joinPieces } from "../../src/lines/row.ts";
import { Pipeline } from "../../src/pipeline/pipeline.ts";
import { present } from "../../src/pipeline/present.ts";
import { planCommand } from "../../src/shell/plan.ts";

export async function createPipeline(settings = DEFAULT_SETTINGS, command = [], adapters = ADAPTERS) {
  return Pipeline.create(settings, { plan: await planCommand(command), adapters });
}

/** All that is printed for a text which arrives in reads of this size. */
export async function readInChunks(text, readBytes, adapters = ADAPTERS) {
  const pipeline = await createPipeline(DEFAULT_SETTINGS, [], adapters);
  const bytes = Buffer.from(text);
  const early = [];
  for (let at = 0; at < bytes.length; at += readBytes) {
    for (const piece of await pipeline.push("stdout", bytes.subarray(at, at + readBytes))) {
      early.push(Buffer.from(piece.text, piece.latin1 ? "latin1" : "utf8"));
    }
  }
  const reading = await pipeline.close({ exit: 1 });
  const shown = await present({ ...reading, remarks: {}, pointer: "logs 1" }, DEFAULT_SETTINGS);
  return { reading, text: shown === "original" ? text : Buffer.concat(early).toString() + joinPieces(shown) };
}

export function blockOf(text) {
  return new LineSplitter("stdout").push(Buffer.from(text))[0];
}
