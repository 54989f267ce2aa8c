import { parse } from "unbash";

/**
 * The pipelines of a shell string, each as the words of its stages. A group or loop is a stage without words, and its
 * own pipelines follow. Substitutions print nothing, so are left out.
 */
export function parsePipelines(script: string): string[][][] {
  const pipelines: string[][][] = [];

  function visit(node: unknown): void {
    if (typeof node !== "object" || node === null) return;
    const { type, commands = [] } = node as { type?: string; commands?: unknown[] };
    if (type === "Command") pipelines.push([wordsOf(node)]);
    else if (type === "Pipeline" && commands.length > 1) {
      pipelines.push(commands.map(wordsOf));
      if (!isCommand(commands[0])) visit(commands[0]);
    } else if (type !== "Word") Object.values(node).forEach(visit);
  }

  visit(parse(script));
  return pipelines;
}

function isCommand(node: unknown): boolean {
  return (node as { type: string }).type === "Command";
}

function wordsOf(node: unknown): string[] {
  type Word = { type: string; value: string; text: string };
  const { name, args } = node as { name?: Word; args: Word[] };
  return name && isCommand(node) ? [name, ...args].map((word) => word.type === "Word" ? word.value : word.text) : [];
}
