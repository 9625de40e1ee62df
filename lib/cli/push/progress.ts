import { formatBytes } from "@/lib/util/display";

export interface Progress {
  restart(): void;
  add(bytes: number): void;
  clear(): void;
}

const WIDTH = 24;
const REDRAW_MS = 100;

/** Drawn only on a terminal: in a CI log every redraw would be a line. */
export function progressBar(total: number): Progress {
  const shown = process.stderr.isTTY && process.env.TERM !== "dumb";
  let [sent, drawnAt] = [0, 0];
  // The cursor is left at the line's start, so that a note about a retry writes over the bar.
  const draw = (line: string): void => void (shown && process.stderr.write(`\x1b[2K${line}\r`));
  return {
    restart() {
      sent = 0;
    },
    add(bytes) {
      sent += bytes;
      if (sent < total && Date.now() - drawnAt < REDRAW_MS) return;
      drawnAt = Date.now();
      const bar = "█".repeat(Math.floor((WIDTH * sent) / total)).padEnd(WIDTH, "░");
      draw(`${bar} ${formatBytes(sent)} of ${formatBytes(total)}${sent < total ? "" : ", judging…"}`);
    },
    clear: () => draw(""),
  };
}
