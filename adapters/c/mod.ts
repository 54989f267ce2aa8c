import type { AdapterEntry } from "../types.ts";

export const c: AdapterEntry[] = [];
