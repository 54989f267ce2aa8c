/** How a server is reached. */
export interface Definition {
  transport: "stdio" | "http" | "sse";
  /** The program and its arguments; empty for a hosted server. */
  command: string[];
  env: Record<string, string>;
  /** The variables that a local server inherits beside the basic ones. Without it, all. */
  inheritEnv?: string[];
  cwd?: string;
  url: string;
  headers: Record<string, string>;
  /** `clientId`, `clientSecret`, `clientMetadataUrl`, `scope` and `callbackPort`, for a server that needs them. */
  oauth: Record<string, string>;
  /** In seconds. */
  timeout?: number;
}

/** A server as one caller sees it. */
export interface Target extends Definition {
  name: string;
  /** Equal for the callers that may share a running server. */
  key: string;
  /** Equal for all the servers that one definition starts, whatever the folder and the environment. */
  definitionKey: string;
  /** Where the caller looks for its list of tools. */
  cacheFile: string;
  cwd: string;
  /** The caller's environment, which `env` adds to. */
  inherited: Record<string, string>;
  /** The variables that were filled into the definition. */
  variables: Record<string, string>;
}

/** The parts of JSON Schema that are read here. A server may send any others. */
export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: boolean | Schema;
  patternProperties?: Record<string, Schema>;
  items?: Schema;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  $ref?: string;
}

/** A tool, as its server lists it. */
export interface Tool {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: Schema;
  outputSchema?: Schema;
  annotations?: { destructiveHint?: boolean; readOnlyHint?: boolean };
  execution?: { taskSupport?: string };
}

/** A server's tools, and what it says about using them. */
export interface ToolList {
  tools: Tool[];
  instructions?: string;
  /** How long the server vouches for the list. */
  ttlMs?: number;
}

/** A prompt, as its server lists it. */
export interface Prompt {
  name: string;
  description?: string;
  arguments?: { name: string; required?: boolean }[];
}

/** A resource or a template of resources, as its server lists it. */
export interface Resource {
  uri?: string;
  uriTemplate?: string;
  name?: string;
  description?: string;
}

/** What a resource holds. */
export interface ResourceContents {
  uri: string;
  mimeType?: string;
  text?: string;
  blob?: string;
}

/** A block of a result's content. */
export interface Block extends Partial<ResourceContents> {
  type: string;
  data?: string;
  resource?: ResourceContents;
}

/** A prompt that has been filled in. */
export interface PromptResult {
  messages?: { role: string; content: Block }[];
}

/** A tool's answer. */
export interface ToolResult {
  content?: Block[];
  structuredContent?: unknown;
  /** `structuredContent` as the server wrote it, with every digit and key. */
  structuredText?: string;
  isError?: boolean;
}

export type Arguments = Record<string, unknown>;

/** One question to a server. A list is answered whole: that of tools as a `ToolList`, any other as an array. */
export interface Request {
  target: Target;
  method: string;
  params?: Arguments;
  /** The tool that is called, whose schema may ask for headers. */
  tool?: Tool;
  /** A list of tools is to come from the server, even if the last one is still fresh. */
  anew?: boolean;
}

/** What holds the connections: this process, or the background one. */
export interface Backend {
  send(request: Request, signal: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}
