// Usage: stdio.ts legacy|modern|stubborn. A stubborn server outlives its stdin and ignores SIGTERM.
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createShop, log } from "./shop.ts";

const mode = process.argv[2];
log("start");
if (mode === "modern") serveStdio(() => createShop(true), { legacy: "reject" });
else await createShop(false).connect(new StdioServerTransport());
if (mode === "stubborn") {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}
