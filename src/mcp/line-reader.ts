/** A function that takes text in pieces, and hands on each line once it is whole. */
export function lineReader(onLine: (line: string) => void): (piece: string) => void {
  let open = "";
  return (piece) => {
    const lines = piece.split("\n");
    lines[0] = open + lines[0];
    open = lines.pop()!;
    for (const line of lines) onLine(line);
  };
}
