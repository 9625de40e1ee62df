import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { experimentRowSchema } from "@/lib/domain/experiments/experiments";
import { route } from "@/lib/http/route";
import { listExperiments } from "@/lib/services/experiments/experiments";

export const GET = route(
  {
    summary: "List A/B experiments, newest first",
    role: "read",
    query: pageQuery,
    response: listOf(experimentRowSchema),
  },
  ({ query }) => listExperiments(query),
);
