import { shells } from "../helpers/shells.ts";

Object.assign(shells, { tested: ["bash", "zsh"], thorough: true });
await import("../agents/differential.test.ts");
await import("../agents/routes.test.ts");
