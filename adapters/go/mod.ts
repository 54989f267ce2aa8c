import type { AdapterEntry } from "../types.ts";

export const go: AdapterEntry[] = [];
