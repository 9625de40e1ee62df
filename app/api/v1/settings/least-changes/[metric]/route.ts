import { detectorSettingsSchema, leastChangeSchema } from "@/lib/domain/regressions/detector-settings";
import { route } from "@/lib/http/route";
import { setLeastChange } from "@/lib/services/settings/detector";

export const PUT = route(
  {
    summary: "Set the least change in a metric that counts as a regression",
    role: "admin",
    body: leastChangeSchema,
    response: detectorSettingsSchema,
  },
  ({ param, body, user }) => setLeastChange(param("metric"), body.change, user),
);

export const DELETE = route(
  { summary: "Let a metric's least change be learned from the data", role: "admin", response: detectorSettingsSchema },
  ({ param, user }) => setLeastChange(param("metric"), null, user),
);
