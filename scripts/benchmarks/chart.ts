// Draws each benchmark as a dot on its part's line. The axis is logarithmic, so a gain and the same loss look alike.

export interface Series {
  readonly name: string;
  readonly speeds: readonly number[];
  readonly mean: number;
}

const [width, left, right, top, lineHeight] = [720, 130, 690, 34, 40];

export function drawChart(series: readonly Series[]): string {
  const powers = series.flatMap(({ speeds }) => speeds.map(Math.log2));
  const [least, most] = [Math.floor(Math.min(-1, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (speed: number) => (left + ((Math.log2(speed) - least) / (most - least)) * (right - left)).toFixed(1);
  const bottom = top + series.length * lineHeight;

  const ticks = Array.from({ length: most - least + 1 }, (_, i) => 2 ** (least + i)).flatMap((speed) => [
    `<path d="M${x(speed)} ${top}V${bottom}" stroke="${speed === 1 ? "#555" : "#ddd"}"/>`,
    `<text x="${x(speed)}" y="${bottom + 16}" text-anchor="middle">${speed}</text>`,
  ]);
  const lines = series.flatMap(({ name, speeds, mean }, i) => {
    const y = top + (i + 0.5) * lineHeight;
    const dot = (speed: number, at: number) =>
      `<circle cx="${x(speed)}" cy="${y + ((at % 3) - 1) * 6}" r="4" fill="${speed < 1 ? "#d55e00" : "#0072b2"}" opacity=".6"/>`;
    return [
      `<text x="10" y="${y + 4}">${name} ${mean.toFixed(2)}</text>`,
      ...speeds.map(dot),
      `<path d="M${x(mean)} ${y - 15}v30" stroke="#000" stroke-width="2"/>`,
    ];
  });
  const title = "Speed as a multiple of gc's. A dot is a benchmark, and a bar is the geometric mean.";
  const elements = [
    `<title>${title}</title>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="10" y="20">${title}</text>`,
    ...ticks,
    ...lines,
  ];
  const size = `width="${width}" height="${bottom + 26}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13">\n  ${elements.join("\n  ")}\n</svg>\n`;
}
