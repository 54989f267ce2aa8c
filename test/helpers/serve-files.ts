import { createServer } from "node:http";

/**
 * A loopback server for the length of `body`, which gets its address and the list of the paths asked for. `answer`
 * gives a path's content, nothing for a 404, or a function that writes the response itself.
 */
export async function serveFiles(answer, body) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const content = answer(url);
    if (typeof content === "function") content(response);
    else response.writeHead(content === undefined ? 404 : 200).end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    return await body(`http://127.0.0.1:${server.address().port}`, asked);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}
