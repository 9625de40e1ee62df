import { studyQuerySchema, studySchema } from "@/lib/domain/studies/study";
import { route } from "@/lib/http/route";
import { getStudy } from "@/lib/services/studies/studies";

export const GET = route(
  { summary: "A study's configurations, as curves", role: "read", query: studyQuerySchema, response: studySchema },
  ({ param, query }) => getStudy(param("name"), query),
);
