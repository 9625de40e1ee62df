import { columnsQuery, needsNoSummary, runQuerySchema } from "@/lib/domain/runs/filters";
import { runRowsSchema } from "@/lib/domain/runs/table";
import { route } from "@/lib/http/route";
import { listRunRows } from "@/lib/services/runs/runs";

export const GET = route(
  {
    summary: "List runs in brief, with a count",
    role: "read",
    skipsSummaries: needsNoSummary,
    query: runQuerySchema.extend(columnsQuery.shape),
    response: runRowsSchema,
  },
  ({ query }) => listRunRows(query),
);
