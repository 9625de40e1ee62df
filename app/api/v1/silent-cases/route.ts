import { z } from "zod";
import { caseFilterSchema, listOf, pageQuery } from "@/lib/domain/queries";
import { silentCaseSchema } from "@/lib/domain/trends";
import { route } from "@/lib/http/route";
import { listSilentCases } from "@/lib/services/history/silence";

export const GET = route(
  {
    summary: "Cases that used to report regularly and have stopped",
    role: "read",
    query: caseFilterSchema.extend(pageQuery.shape),
    response: listOf(silentCaseSchema).extend({ total: z.number() }),
  },
  ({ query }) => listSilentCases(query),
);
