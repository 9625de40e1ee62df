import { expect, test } from "vitest";
import { capacityAnswer } from "./answer";

const on = (hardware: string, gpus: number, costPerHour: number | null = null) => ({ hardware, gpus, costPerHour });

test.each([
  [[on("B200", 16, 96), on("H200", 24, 72.5)], "H200 costs least: €72.50 an hour, on 24 GPUs"],
  [[on("B200", 16), on("H200", 24, 72.5)], "B200 needs the fewest: 16 GPUs"],
  [[on("B200", 8), on("H200", 8), on("L4", 9)], "B200 and H200 need the fewest: 8 GPUs"],
  [[on("L4", 1, 0.4)], "L4 needs 1 GPU, at €0.400 an hour"],
  [[], "No measured run can size this"],
])("%j", (items, answer) => {
  expect(capacityAnswer({ items, currency: "EUR" })).toBe(answer);
});
