import type { AdapterEntry } from "../types.ts";

export const other: AdapterEntry[] = [];
