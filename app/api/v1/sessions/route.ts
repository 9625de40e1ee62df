import { listedSessionSchema } from "@/lib/domain/access/sessions";
import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { browserOf } from "@/lib/http/auth";
import { route } from "@/lib/http/route";
import { listSessions } from "@/lib/services/access/sessions";

export const GET = route(
  {
    summary: "List the browsers that are signed in",
    role: "admin",
    query: pageQuery,
    response: listOf(listedSessionSchema),
  },
  async ({ query, request }) => pageOf(await listSessions(browserOf(request)), query),
);
