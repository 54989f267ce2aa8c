import type { AdapterEntry } from "../types.ts";

export const jsLint: AdapterEntry[] = [];
