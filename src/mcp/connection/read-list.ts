import { isObject } from "../json/values.ts";

/** For each list: the capability that offers it, its key in a page, and what tells its items apart. */
export const LISTS: Record<string, { capability: "tools" | "prompts" | "resources"; key: string; id: string }> = {
  "tools/list": { capability: "tools", key: "tools", id: "name" },
  "prompts/list": { capability: "prompts", key: "prompts", id: "name" },
  "resources/list": { capability: "resources", key: "resources", id: "uri" },
  "resources/templates/list": { capability: "resources", key: "resourceTemplates", id: "uriTemplate" },
};

type Page = Record<string, unknown>;

/** Every item of a list, once. It ends at the last page, or at a cursor that has come before. */
export async function readList(method: string, readPage: (params: Page) => Promise<Page>): Promise<unknown[]> {
  const { key, id } = LISTS[method];
  const items = new Map<string, unknown>();
  const cursors = new Set<unknown>([null]);
  let cursor: unknown;
  while (!cursors.has(cursor)) {
    cursors.add(cursor);
    const page = await readPage(cursor === undefined ? {} : { cursor }).catch((error): Page => {
      // An empty cursor is a valid one, but some servers mean it as the end.
      if (cursor === "") return {};
      throw error;
    });
    for (const item of [page[key]].flat()) {
      if (isObject(item) && typeof item[id] === "string") items.set(item[id], withPlainLabels(item));
    }
    cursor = page.nextCursor;
  }
  return [...items.values()];
}

/** What is printed beside an item has to be text. */
function withPlainLabels(item: Page): Page {
  for (const key of ["name", "title", "description", "uri"]) if (typeof item[key] === "object") delete item[key];
  return item;
}
