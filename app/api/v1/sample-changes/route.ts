import { sampleChangesQuerySchema, sampleChangesSchema } from "@/lib/domain/samples/samples";
import { route } from "@/lib/http/route";
import { sampleChanges } from "@/lib/services/samples/samples";

export const GET = route(
  {
    summary: "Count the answers that changed between two runs, with McNemar's test",
    role: "read",
    skipsSummaries: () => true,
    query: sampleChangesQuerySchema,
    response: sampleChangesSchema,
  },
  ({ query }) => sampleChanges(query),
);
