import { columnsQuery, runFilterSchema, runOrderSchema } from "@/lib/domain/runs/filters";
import { download } from "@/lib/http/answers";
import { route } from "@/lib/http/route";
import { runsAsCsv } from "@/lib/services/runs/export";

export const GET = route(
  {
    summary: "Export every matching run, with every field, setting, label and metric",
    role: "read",
    query: runFilterSchema.extend({ ...runOrderSchema.shape, ...columnsQuery.shape }),
    produces: ["text/csv"],
  },
  async ({ query }) => download("runs.csv", "text/csv; charset=utf-8", await runsAsCsv(query)),
);
