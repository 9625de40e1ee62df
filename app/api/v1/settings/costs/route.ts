import { costSettingsSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { setCosts } from "@/lib/services/settings/settings";

export const PUT = route(
  {
    summary: "Set the currency of the GPU-hour prices",
    role: "admin",
    body: costSettingsSchema,
    response: costSettingsSchema,
  },
  ({ body, user }) => setCosts(body, user),
);
