import { listOf } from "@/lib/domain/api/queries";
import { runFilterSchema } from "@/lib/domain/runs/filters";
import { dimensionInUseSchema } from "@/lib/domain/runs/table";
import { route } from "@/lib/http/route";
import { listDimensions } from "@/lib/services/runs/dimensions";

export const GET = route(
  {
    summary: "Every field, and the settings, labels and metrics of the latest matching runs",
    role: "read",
    query: runFilterSchema,
    response: listOf(dimensionInUseSchema),
  },
  async ({ query }) => ({ items: await listDimensions(query), nextCursor: null }),
);
