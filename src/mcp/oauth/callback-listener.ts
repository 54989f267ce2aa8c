import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface CallbackListener {
  url: string;
  /** The query that the browser comes back with. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on the loopback address for the one redirect that carries this `state`. */
export async function listenForCallback(state: string, port: number): Promise<CallbackListener> {
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url!.replace(/^[^?]*/, ""));
      const ours = query.get("state") === state;
      response.writeHead(ours ? 200 : 400, { "content-type": "text/plain", connection: "close" });
      response.end(ours ? "You can return to the terminal.\n" : "This is not the login that cartoon started.\n", () => {
        if (ours) resolve(query);
      });
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { url, answer, close: () => void server.close() };
}
