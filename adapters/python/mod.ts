import type { AdapterEntry } from "../types.ts";

export const python: AdapterEntry[] = [];
