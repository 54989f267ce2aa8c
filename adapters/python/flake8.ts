import type { Host, Reader } from "../types.ts";
import { RuffReader } from "./ruff.ts";

export function createReader(host: Host): Reader {
  return new RuffReader(host, "flake8");
}
