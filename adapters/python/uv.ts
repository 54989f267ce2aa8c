import { noise } from "../kit/mod.ts";

/** Takes uv's progress. What it installed or removed stays as it is. */
export const { createReader } = noise(
  /^(?:(?:Resolved|Prepared) \d+ packages? in [\dms. ]+|Downloading [\w.-]+ \([\d.]+[KMG]iB\)| +(?:Building|Built) [\w.-]+ @ file:\S+|Creating virtual environment at: \S+)$/,
);
