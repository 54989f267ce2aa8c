import type { AdapterEntry } from "../types.ts";

export const apple: AdapterEntry[] = [];
