import { noise } from "../kit/mod.ts";

/** Takes the lines in which tox and nox prepare an environment. The commands that they run and their verdicts stay. */
export const { createReader } = noise(
  /^(?:\.pkg[\w.-]*: \w+> |[\w.-]+: install_\w+> |[\w.-]+: OK ✔ in |nox > (?:Creating virtual environment |Re-?using existing virtual environment ))/,
);
