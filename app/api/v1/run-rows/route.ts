import { z } from "zod";
import { listOf } from "@/lib/domain/api/queries";
import { needsNoSummary, runQuerySchema } from "@/lib/domain/runs/filters";
import { runRowSchema } from "@/lib/domain/runs/run";
import { route } from "@/lib/http/route";
import { listRunRows } from "@/lib/services/runs/runs";

export const GET = route(
  {
    summary: "List runs in brief, with a count",
    role: "read",
    skipsSummaries: needsNoSummary,
    query: runQuerySchema,
    response: listOf(runRowSchema).extend({ total: z.number(), more: z.boolean() }),
  },
  ({ query }) => listRunRows(query),
);
