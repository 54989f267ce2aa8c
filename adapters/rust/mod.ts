import type { AdapterEntry } from "../types.ts";

export const rust: AdapterEntry[] = [];
