import { linesQuerySchema, linesSchema } from "@/lib/domain/logs/viewer";
import { checkedHash } from "@/lib/http/params";
import { route } from "@/lib/http/route";
import { readLines } from "@/lib/services/logs/lines";

export const GET = route(
  {
    summary: "Read some lines of a stored file",
    role: "read",
    skipsSummaries: () => true,
    query: linesQuerySchema,
    response: linesSchema,
  },
  async ({ param, query }) => readLines(await checkedHash(param("sha256")), query),
);
