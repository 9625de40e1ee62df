/** Where the labels of limits go on a chart, in pixels. */
import { orderBy } from "es-toolkit";
import { formatLimit } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import type { LimitLine } from "./limit-lines";

export interface PlacedLine extends LimitLine {
  y: number;
  /** The edge beyond which it lies, if the axis does not reach it. */
  past: "top" | "bottom" | null;
}

interface Label {
  text: string;
  right: number;
  baseline: number;
}

type Box = Record<"left" | "right" | "top" | "bottom", number>;

const [CHARACTER_WIDTH, TEXT_HEIGHT, POINT_RADIUS, SLIDE] = [5.6, 12, 10, 16];

export function limitLabel({ side, limit, names }: Pick<LimitLine, "side" | "limit" | "names">): string {
  return `${listInWords(names.filter(Boolean), 3)} ${side} ${formatLimit(limit)}`.trim();
}

function boxOf({ text, right, baseline }: Label): Box {
  return { left: right - text.length * CHARACTER_WIDTH - 4, right: right + 4, top: baseline - 9, bottom: baseline + 2 };
}

const overlap = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Best first: on the side where no passing run is, from the line's right end leftward. */
function placesFor(line: PlacedLine, chart: Box): Label[] {
  const text = line.past ? `${line.past === "top" ? "↑" : "↓"} ${limitLabel(line)}, off the scale` : limitLabel(line);
  const [over, under] = [line.y - 4, line.y + TEXT_HEIGHT];
  const [edge, inward] = line.past === "top" ? [chart.top - 3, TEXT_HEIGHT] : [chart.bottom - 4, -TEXT_HEIGHT];
  const beside = line.side === "max" ? [over, under] : [under, over];
  const baselines = line.past ? [edge, edge + inward, edge + 2 * inward] : beside;
  const leftmost = chart.left + text.length * CHARACTER_WIDTH;
  const first = Math.max(line.to - 2, leftmost);
  const slides = Math.max(0, Math.floor((first - Math.max(leftmost, line.from + SLIDE)) / SLIDE));
  return baselines
    .filter((baseline) => baseline >= 8 && baseline < chart.bottom)
    .flatMap((baseline) =>
      Array.from({ length: slides + 1 }, (_, at) => ({ text, baseline, right: first - at * SLIDE })),
    );
}

/** The latest limits choose first. A label keeps off the points if it can, and is left out sooner than cover another. */
export function placeLabels(lines: PlacedLine[], points: { x: number; y: number }[], chart: Box): Label[] {
  const markers = points.map(({ x, y }) => ({
    left: x - POINT_RADIUS,
    right: x + POINT_RADIUS,
    top: y - POINT_RADIUS,
    bottom: y + POINT_RADIUS,
  }));
  const labels: Label[] = [];
  const clearOf = (boxes: Box[]) => (label: Label) => !boxes.some((box) => overlap(box, boxOf(label)));
  for (const line of orderBy(lines, ["to", "y"], ["desc", "asc"])) {
    const free = placesFor(line, chart).filter(clearOf(labels.map(boxOf)));
    const label = free.find(clearOf(markers)) ?? free[0];
    if (label) labels.push(label);
  }
  return labels;
}
