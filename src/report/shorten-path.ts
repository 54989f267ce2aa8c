/** A path with forward slashes, relative to the project's root where it lies inside. */
export function shortenPath(path: string, root: string | undefined): string {
  const plain = path.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "").replaceAll("\\", "/");
  const base = root && `${root.replaceAll("\\", "/").replace(/\/$/, "")}/`;
  const inside = base && base !== "/" && plain.startsWith(base);
  return (inside ? plain.slice(base.length) : plain).replace(/^(?:\.\/)+/, "");
}
