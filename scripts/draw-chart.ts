/** One contender: its size against raw output, and the share of the facts that it kept. */
export interface Point {
  name: string;
  size: number;
  kept: number;
}

const WIDTH = 640;
const HEIGHT = 360;
const MARGIN = { left: 60, right: 50, top: 30, bottom: 50 };

/** Tokens against facts kept, as SVG. */
export function drawChart(points: readonly Point[]): string {
  const x = (size: number) => Math.round(MARGIN.left + Math.min(size, 1.05) * (WIDTH - MARGIN.left - MARGIN.right));
  const y = (kept: number) => Math.round(MARGIN.top + (1 - kept) * (HEIGHT - MARGIN.top - MARGIN.bottom));
  const text = (left: number, top: number, anchor: string, words: string) =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${words}</text>`;
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((step) => [
    `<path d="M${x(step)} ${y(0)}V${y(1)}M${x(0)} ${y(step)}H${x(1)}" stroke="#ddd" />`,
    text(x(step), y(0) + 18, "middle", `${step}×`),
    text(x(0) - 8, y(step) + 4, "end", `${step * 100}%`),
  ]);
  const marks = points.flatMap(({ name, size, kept }, index) => [
    `<circle cx="${x(size)}" cy="${y(kept)}" r="6" fill="${name === "cartoon" ? "#c2410c" : "#475569"}" />`,
    text(x(size), y(kept) + (index % 2 === 0 ? 22 : -11), "middle", name),
  ]);
  const shapes = [
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff" />`,
    ...grid,
    ...marks,
    text(x(0.5), HEIGHT - 10, "middle", "Tokens against raw output (geometric mean)"),
    `<g transform="rotate(-90)">${text(-y(0.5), 14, "middle", "Facts kept")}</g>`,
  ];
  const frame =
    `xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13"`;
  return `<svg ${frame}>\n  ${shapes.join("\n  ")}\n</svg>\n`;
}
