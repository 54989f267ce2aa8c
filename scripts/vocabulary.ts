// Writes src/tokens/o200k.bin from js-tiktoken's ranks.
import { writeFileSync } from "node:fs";
import o200k from "js-tiktoken/ranks/o200k_base";
import { Vocabulary } from "../src/tokens/vocabulary.ts";

const tokens = o200k.bpe_ranks.trim().split("\n").flatMap((line) => line.split(" ").slice(2));
writeFileSync(
  new URL("../src/tokens/o200k.bin", import.meta.url),
  Vocabulary.pack(tokens.map((token) => Buffer.from(token, "base64"))),
);
