import { shells } from "../helpers/shells.ts";

shells.tested = ["zsh", "fish"];
await import("../agents/wrap-rules.test.ts");
await import("../dist/completions.test.ts");
