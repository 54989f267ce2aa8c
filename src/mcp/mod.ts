export { type CallOptions, type ClientOptions, McpClient } from "./client.ts";
export { type Handler, register } from "./handlers.ts";
export { type ErrorCode, McpError } from "./mcp-error.ts";
export { encodeResult } from "./results/render.ts";
export type { Tool, ToolResult } from "./types.ts";
