import { needsNoSummary } from "@/lib/domain/runs/filters";
import { runRowsQuerySchema, runRowsSchema } from "@/lib/domain/runs/table";
import { route } from "@/lib/http/route";
import { listRunRows } from "@/lib/services/runs/runs";

export const GET = route(
  {
    summary: "List runs in brief, with a count",
    role: "read",
    skipsSummaries: needsNoSummary,
    query: runRowsQuerySchema,
    response: runRowsSchema,
  },
  ({ query }) => listRunRows(query),
);
