import { logPatternSchema, newLogPatternSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { addLogPattern } from "@/lib/services/settings/settings";

export const POST = route(
  {
    summary: "Add a fatal or ignore pattern",
    role: "admin",
    body: newLogPatternSchema,
    response: logPatternSchema,
    status: 201,
  },
  ({ body, user }) => addLogPattern(body, user),
);
