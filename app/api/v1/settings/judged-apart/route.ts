import { z } from "zod";
import { detectorSettingsSchema, judgedApartSchema } from "@/lib/domain/regressions/detector-settings";
import { route } from "@/lib/http/route";
import { setJudgedApart } from "@/lib/services/settings/detector";

export const PUT = route(
  {
    summary: "Give a model's runs separate histories by a recorded fact, or join them again",
    role: "admin",
    body: judgedApartSchema.extend({ apart: z.boolean("must be true or false") }),
    response: detectorSettingsSchema,
  },
  ({ body: { apart, ...rule }, user }) => setJudgedApart(rule, apart, user),
);
