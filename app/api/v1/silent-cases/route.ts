import { z } from "zod";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { stoppedCaseSchema } from "@/lib/domain/regressions/trends";
import { caseFilterSchema } from "@/lib/domain/runs/filters";
import { route } from "@/lib/http/route";
import { listStoppedCases } from "@/lib/services/regressions/stopped-reporting";

export const GET = route(
  {
    summary: "Cases that used to report regularly and have stopped",
    role: "read",
    query: caseFilterSchema.extend(pageQuery.shape),
    response: listOf(stoppedCaseSchema).extend({ total: z.number() }),
  },
  ({ query }) => listStoppedCases(query),
);
