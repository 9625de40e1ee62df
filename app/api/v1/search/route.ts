import { searchQuerySchema, searchResultsSchema } from "@/lib/domain/search/search";
import { route } from "@/lib/http/route";
import { search } from "@/lib/services/search/search";

export const GET = route(
  {
    summary: "Find builds, models, tests, studies, cases and runs, a few of each",
    role: "read",
    query: searchQuerySchema,
    response: searchResultsSchema,
  },
  ({ query }) => search(query.q),
);
