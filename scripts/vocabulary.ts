// Writes src/tokens/o200k.bin from js-tiktoken's ranks.
import { join } from "node:path";
import o200k from "js-tiktoken/ranks/o200k_base";
import { writeAtomically } from "../src/store/write-file.ts";
import { Vocabulary } from "../src/tokens/vocabulary.ts";

const tokens = o200k.bpe_ranks.trim().split("\n").flatMap((line) => line.split(" ").slice(2));
const packed = Vocabulary.pack(tokens.map((token) => Buffer.from(token, "base64")));
writeAtomically(join(import.meta.dirname!, "../src/tokens/o200k.bin"), packed, 0o644);
