import { z } from "zod";
import { newGateRuleSchema, savedGateRuleSchema } from "@/lib/domain/gates/gate-rule";
import { route } from "@/lib/http/route";
import { addGateRule } from "@/lib/services/gates/gate-rules";

export const POST = route(
  {
    summary: "Set limits and full sizes for posts that give none, merging them into any rule of the same scope",
    role: "admin",
    body: newGateRuleSchema,
    response: z.array(savedGateRuleSchema),
    status: 201,
  },
  ({ body, user }) => addGateRule(body, user),
);
