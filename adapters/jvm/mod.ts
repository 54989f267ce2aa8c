import type { AdapterEntry } from "../types.ts";

export const jvm: AdapterEntry[] = [];
