import { dispatch } from "./cli/dispatch.ts";
import type { Ending } from "./lines/types.ts";

const ending = await dispatch(process.argv.slice(2))
  .catch(async (error): Promise<Ending> => ({
    exit: await (await import("./cli/report-error.ts")).reportError(error),
  }));
if (ending.signal) await (await import("./cli/exit.ts")).exitLike(ending);
process.exit(ending.exit);
