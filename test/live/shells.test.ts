import { shells } from "../helpers/shells.ts";

shells.tested = ["zsh", "fish"];
await import("../dist/completions.test.ts");
