import { searchQuerySchema, searchResultSchema } from "@/lib/domain/logs/viewer";
import { checkedHash } from "@/lib/http/params";
import { route } from "@/lib/http/route";
import { searchArtifact } from "@/lib/services/logs/artifacts";

export const GET = route(
  {
    summary: "Find the next line with some text, or the next error",
    role: "read",
    skipsSummaries: () => true,
    query: searchQuerySchema,
    response: searchResultSchema,
  },
  async ({ param, query }) => searchArtifact(await checkedHash(param("sha256")), query),
);
