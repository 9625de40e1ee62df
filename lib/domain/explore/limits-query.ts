import { z } from "zod";
import { limitsIn } from "./limits";

const MOST_LIMITS = 20;

export const limitsQuery = z
  .record(z.string().max(600), z.coerce.number("must be a number, in the metric's own unit"))
  .refine((given) => Object.keys(given).length <= MOST_LIMITS, `must be ${MOST_LIMITS} at most`)
  .transform(limitsIn)
  .prefault({})
  .describe("Each is a parameter of its own, max.METRIC or min.METRIC: max.ttft.p99=2000");
