import { dial } from "./dial.ts";
import { socketPaths } from "./socket-path.ts";

/** Ends the warm servers of one name, or all of them and the background process. Resolves to whether that was running. */
export async function stopServers(server?: string): Promise<boolean> {
  const answers = await Promise.all(socketPaths().map(async (path) => (await dial(path))?.ask({ stop: { server } })));
  return answers.some(Boolean);
}
