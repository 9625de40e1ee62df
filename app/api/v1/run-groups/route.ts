import { listOf } from "@/lib/domain/api/queries";
import { groupQuerySchema, runGroupSchema } from "@/lib/domain/runs/table";
import { route } from "@/lib/http/route";
import { listGroups } from "@/lib/services/runs/dimensions";

export const GET = route(
  {
    summary: "Runs grouped by any fields, settings or labels, with medians",
    role: "read",
    query: groupQuerySchema,
    response: listOf(runGroupSchema),
  },
  ({ query }) => listGroups(query),
);
