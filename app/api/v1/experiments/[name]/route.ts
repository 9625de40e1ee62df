import { experimentSchema } from "@/lib/domain/experiments/experiments";
import { route } from "@/lib/http/route";
import { getExperiment } from "@/lib/services/experiments/experiments";

export const GET = route(
  { summary: "An A/B experiment and its conclusion", role: "read", response: experimentSchema },
  ({ param }) => getExperiment(param("name")),
);
