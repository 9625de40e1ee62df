import { branchSettingsSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { setBranches } from "@/lib/services/settings/settings";

export const PUT = route(
  {
    summary: "Name the main branch and the release branches",
    role: "admin",
    body: branchSettingsSchema,
    response: branchSettingsSchema,
  },
  ({ body, user }) => setBranches(body, user),
);
