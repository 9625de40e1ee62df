import type { FrontierAxis } from "@/lib/domain/hardware/frontier";

export const AXES: Record<
  FrontierAxis,
  { tab: string; label: string; unit: string; better: "higher" | "lower"; target: string }
> = {
  user_throughput: {
    tab: "Per user",
    label: "Throughput per user",
    unit: "tokens/s",
    better: "higher",
    target: "tokens/s per user",
  },
  ttft: { tab: "TTFT", label: "Median TTFT", unit: "ms", better: "lower", target: "ms of median TTFT" },
  e2e: {
    tab: "End to end",
    label: "Median end-to-end latency",
    unit: "ms",
    better: "lower",
    target: "ms of median end-to-end latency",
  },
};
