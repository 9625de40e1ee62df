import { generalSettingsSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { setGeneral } from "@/lib/services/settings/settings";

export const PUT = route(
  {
    summary: "Set the repository for commit links",
    role: "admin",
    body: generalSettingsSchema,
    response: generalSettingsSchema,
  },
  ({ body, user }) => setGeneral(body, user),
);
