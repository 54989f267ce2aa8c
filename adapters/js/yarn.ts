import type { Reader } from "../types.ts";

const BANNER = /^yarn [a-z-]+ v1\.\d+\.\d+$/;
const NOISE = [
  /^\[\d\/\d\] (?:\S+ {1,2})?(?:Validating package\.json|(?:Resolving|Fetching|Building fresh) packages|Linking dependencies)\.\.\.$/u,
  /^info Visit https:\/\/yarnpkg\.com\/en\/docs\/cli\/\S+ for documentation about this command\.$/,
  /^error Command failed with exit code [12]\.$/,
  /^➤ YN0000: (?:· Yarn \d|┌ [\w -]+ (?:step|validation)$|└ Completed)/,
  /^➤ YN0013: │ \S+ can't be found in the cache and will be fetched/,
];
const DONE = /^(?:✨ {2})?Done in [\d.]+s\.$/;

export function createReader(): Reader {
  let sawBanner = false;
  let expects: "command" | "packages" | undefined;
  return {
    get state() {
      return expects ? "running" : "idle";
    },
    read({ text }) {
      if (expects === "command" && text.startsWith("$ ")) return true;
      if (expects === "packages" && /^[├└]─ \S+$/.test(text)) return true;
      expects = undefined;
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
