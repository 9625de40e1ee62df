import { settingsSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { getSettings } from "@/lib/services/settings/settings";

export const GET = route(
  {
    summary: "Aliases, gate rules, log patterns and hardware facts",
    role: "read",
    skipsSummaries: () => true,
    response: settingsSchema,
  },
  () => getSettings(),
);
