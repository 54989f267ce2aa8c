import type { Target } from "../target.ts";
import { AGENTS } from "./agents.ts";
import { COMMAND_LINES } from "./command-lines.ts";
import { EVIDENCE } from "./evidence.ts";
import { FILTERS } from "./filters.ts";
import { MCP_CONFIG } from "./mcp-config.ts";
import { MCP_MESSAGES } from "./mcp-messages.ts";
import { OUTPUT } from "./output.ts";
import { OWN_ADAPTERS } from "./own-adapters.ts";
import { SETTINGS } from "./settings.ts";
import { SIDE_FILES } from "./side-files.ts";
import { STORE } from "./store.ts";
import { TRANSCRIPTS } from "./transcripts.ts";

export const TARGETS: Target[] = [
  OUTPUT,
  COMMAND_LINES,
  EVIDENCE,
  SIDE_FILES,
  STORE,
  SETTINGS,
  OWN_ADAPTERS,
  AGENTS,
  TRANSCRIPTS,
  FILTERS,
  MCP_CONFIG,
  MCP_MESSAGES,
]
  .flat();
