import type { AdapterEntry } from "../types.ts";

export const jsTest: AdapterEntry[] = [];
