import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { studyRowSchema } from "@/lib/domain/studies/study";
import { route } from "@/lib/http/route";
import { listStudies } from "@/lib/services/studies/studies";

export const GET = route(
  { summary: "List studies, newest first", role: "read", query: pageQuery, response: listOf(studyRowSchema) },
  ({ query }) => listStudies(query),
);
