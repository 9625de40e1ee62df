import { z } from "zod";
import { gateRuleSchema, newGateRuleSchema } from "@/lib/domain/gate-rule";
import { route } from "@/lib/http/route";
import { addGateRules } from "@/lib/services/settings";

export const POST = route(
  {
    summary: "Set limits and full sizes for posts that give none",
    role: "admin",
    body: newGateRuleSchema,
    response: z.array(gateRuleSchema),
    status: 201,
  },
  ({ body, user }) => addGateRules([body], user),
);
