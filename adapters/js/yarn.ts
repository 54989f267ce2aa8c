import { StatusLine } from "../kit/mod.ts";
import type { Host, Reader } from "../types.ts";
import { isAboutSecurity, isChain } from "./npm.ts";

const BANNER = /^yarn [a-z-]+ v1\.\d+\.\d+$/;
const NOISE = [
  /^\[\d\/\d\] (?:\S+ {1,2})?(?:Validating package\.json|(?:Resolving|Fetching|Building fresh) packages|Linking dependencies)\.\.\.$/u,
  /^info Visit https:\/\/yarnpkg\.com\/en\/docs\/cli\/\S+ for documentation about this command\.$/,
  /^warning (?:\S*\/)?package\.json: No license field$/,
  /^error Command failed with exit code [12]\.$/,
  /^➤ YN0000: (?:· Yarn \d|┌ [\w -]+ (?:step|validation)$|└ Completed)/,
  /^➤ YN0007: │ \S+ must be built because it never has been before or the last one failed$/,
  /^➤ YN0013: │ \S+ can't be found in the cache and will be fetched/,
];
/** A notice about a package that the project only has through another: `warning a > b@1.0.0: …`. */
const INDIRECT_DEPRECATION = /^warning (?:[\w@./-]+ > )+[\w@./-]+@\d[\w.-]*: (?!The (?:engine|platform|CPU) )/;
/** `yarn workspace` describes its own call of Yarn where a script fails. */
const FAILED_COMMAND =
  /^(?:Exit code: 1$|Command: \S*node(?:\.exe)?$|Arguments: \S*(?:yarn|cli)\S*\.c?js |Directory: |Output:$)/;
const DONE = /^(?:✨ {2})?Done in [\d.]+s\.$/;

export function createReader(host: Host): Reader {
  const deprecations = new StatusLine(host);
  let deprecated = 0;
  let sawBanner = false;
  let expects: "command" | "packages" | "failure" | undefined;
  return {
    get state() {
      return expects ? "running" : "idle";
    },
    read(line) {
      const { text } = line;
      if (INDIRECT_DEPRECATION.test(text) && !isAboutSecurity(text)) {
        deprecated++;
        deprecations.show(line, deprecated > 1 ? `warning … ${deprecated} deprecated subdependencies` : text);
        return false;
      }
      if (expects === "command" && text.startsWith("$ ")) return !isChain(text);
      if (expects === "packages" && /^[├└]─ \S+$/.test(text)) return true;
      // The folder stays, since it says which workspace failed.
      if (expects === "failure" && FAILED_COMMAND.test(text)) return !text.startsWith("Directory: ");
      expects = text === "error Command failed." ? "failure" : undefined;
      if (expects) return false;
      if (BANNER.test(text)) {
        sawBanner = true;
        expects = "command";
        return true;
      }
      if (text === "info All dependencies") expects = "packages";
      return expects !== undefined || (sawBanner && DONE.test(text)) || NOISE.some((pattern) => pattern.test(text));
    },
    finish() {},
  };
}
