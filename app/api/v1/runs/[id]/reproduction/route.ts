import { reproductionSchema } from "@/lib/domain/explore/reproduction";
import { route } from "@/lib/http/route";
import { getReproduction } from "@/lib/services/explore/reproduction";

export const GET = route(
  {
    summary: "A run's serving config, and the commands that its files record",
    role: "read",
    skipsSummaries: () => true,
    response: reproductionSchema,
  },
  ({ param }) => getReproduction(param("id")),
);
