import { saveCsv, saveFile } from "@/lib/client/save-file";
import { VERDICT_LABELS } from "@/lib/domain/runs/verdict-labels";
import type { PlotSeries } from "./series";

export const fileName = (title: string): string =>
  title
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "") || "chart";

interface Axes {
  x: string;
  y: string;
  xIsTime: boolean;
}

const EXPORTED_DETAILS = ["Build", "Date", "Concurrency", "Deployment"];

function csvRows(axes: Axes, series: PlotSeries[], origin: string): Record<string, unknown>[] {
  return series.flatMap(({ hardware, label, points }) =>
    points
      .filter(({ y }) => y !== null)
      .map(({ x, y, rows: details, href, run }) => ({
        hardware,
        series: label,
        // A late run of an old build is drawn beside that build, and not when it started.
        [axes.x]: axes.xIsTime ? new Date(run?.startedAt ?? x).toISOString() : x,
        [axes.y]: y,
        ...Object.fromEntries(details.filter(([name]) => EXPORTED_DETAILS.includes(name) && name !== axes.x)),
        run: href && origin + href,
        runId: run?.id,
        verdict: run?.verdict && VERDICT_LABELS[run.verdict].toLowerCase(),
        shortened: run?.cutDown,
        excluded: run?.excluded,
        trial: run?.experiment,
        branch: run?.branch,
        study: run?.study,
      })),
  );
}

export function exportCsv(title: string, axes: Axes, series: PlotSeries[]): Promise<void> {
  return saveCsv(`${fileName(title)}.csv`, csvRows(axes, series, location.origin));
}

/** An image of an SVG sees none of the page's variables, so their values are written into it. */
async function asImage(svg: SVGElement): Promise<HTMLImageElement> {
  const style = getComputedStyle(svg);
  const copy = svg.cloneNode(true) as SVGElement;
  copy.setAttribute("style", "font-family: sans-serif");
  const markup = new XMLSerializer()
    .serializeToString(copy)
    .replace(/var\((--[\w-]+)\)/g, (_whole, name: string) => style.getPropertyValue(name));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  return image;
}

const [MARGIN, HEADER, ROW, DENSITY] = [20, 62, 20, 2];

/** The chart, or its panels as they stand, with the title and legend, so that the picture can stand alone. */
export async function exportPng(title: string, note: string, card: HTMLElement): Promise<void> {
  const parts = [
    ...card.querySelectorAll<SVGElement | HTMLElement>("svg.recharts-surface, svg[data-chart], figcaption"),
  ];
  if (parts.length === 0) return;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const keys = [...(card.closest("[data-chart-group]") ?? card).querySelectorAll("[aria-label=Legend] li")];
  const width = Math.max(...boxes.map(({ right }) => right)) - left;
  const height = Math.max(...boxes.map(({ bottom }) => bottom)) - top;
  const canvas = Object.assign(document.createElement("canvas"), {
    width: (width + 2 * MARGIN) * DENSITY,
    height: (height + HEADER + keys.length * ROW + MARGIN) * DENSITY,
  });
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const color = (name: string): string => getComputedStyle(card).getPropertyValue(name);
  const write = (text: string, x: number, y: number, font: string, fill: string): void =>
    Object.assign(pen, { font: `${font} sans-serif`, fillStyle: color(fill) }).fillText(text, x, y, width + MARGIN - x);
  pen.scale(DENSITY, DENSITY);
  Object.assign(pen, { fillStyle: color("--surface") }).fillRect(0, 0, canvas.width, canvas.height);
  write(title, MARGIN, 30, "600 14px", "--ink");
  write(note, MARGIN, 48, "12px", "--muted");
  for (const part of parts) {
    const box = boxes[parts.indexOf(part)] ?? new DOMRect();
    const [x, y] = [MARGIN + box.left - left, HEADER + box.top - top];
    if (part instanceof SVGElement) pen.drawImage(await asImage(part), x, y, box.width, box.height);
    else write(part.textContent ?? "", x, y + 12, "600 12px", "--ink");
  }
  for (const [row, key] of keys.entries()) {
    const [sample, y] = [key.querySelector("svg"), HEADER + height + 6 + row * ROW];
    if (sample) pen.drawImage(await asImage(sample), MARGIN, y);
    write(key.textContent ?? "", MARGIN + 42, y + 12, "12px", "--muted");
  }
  canvas.toBlob((blob) => blob && saveFile(`${fileName(title)}.png`, blob));
}
