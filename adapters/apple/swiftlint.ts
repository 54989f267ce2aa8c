import { diagnostics } from "../kit/mod.ts";

export const { createReader } = diagnostics({
  tool: "swiftlint",
  patterns: [
    /^(?<file>[^:]+\.swift):(?<line>\d+)(?::(?<column>\d+))?: (?<severity>error|warning): [^:]{1,100} Violation: (?<message>.+) \((?<code>\w+)\)$/,
  ],
  noise: /^Linting (?:Swift files (?:in current working directory$|at paths )|'.+\.swift' \(\d+\/\d+\)$)/,
  summary: /^Done linting! (?<verdict>Found \d+ violations?, \d+ serious in \d+ files?)\.$/,
});
