import { runSamplesSchema } from "@/lib/domain/samples/samples";
import { route } from "@/lib/http/route";
import { runSamples } from "@/lib/services/samples/samples";

export const GET = route(
  {
    summary: "Count a run's right and wrong answers, from lm-eval's samples",
    role: "read",
    skipsSummaries: () => true,
    response: runSamplesSchema,
  },
  ({ param }) => runSamples(param("id")),
);
