export const AXIS = {
  tick: { fill: "var(--muted)", fontSize: 11 },
  tickLine: false,
  stroke: "var(--line)",
  interval: 0,
} as const;
export const Y_AXIS_WIDTH = 48;
export const GRID = { stroke: "var(--grid)", vertical: false, syncWithTicks: true } as const;
