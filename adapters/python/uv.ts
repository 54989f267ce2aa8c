import { diagnosticFormat } from "../helpers/diagnostic-format.ts";

/** Takes uv's progress. What it installed or removed stays as it is. */
export const createReader = diagnosticFormat({
  tool: "uv",
  patterns: [],
  noise:
    /^(?:(?:Resolved|Prepared) \d+ packages? in [\dms. ]+|Downloading [\w.-]+ \([\d.]+[KMG]iB\)| +(?:Building|Built) [\w.-]+ @ file:\S+|Creating virtual environment at: \S+)$/,
});
