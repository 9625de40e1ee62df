import { experimentRowSchema } from "@/lib/domain/experiments";
import { listOf, pageQuery } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { listExperiments } from "@/lib/services/release/experiments";

export const GET = route(
  {
    summary: "List A/B experiments, newest first",
    role: "read",
    query: pageQuery,
    response: listOf(experimentRowSchema),
  },
  ({ query }) => listExperiments(query),
);
