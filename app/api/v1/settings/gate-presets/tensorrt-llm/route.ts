import { z } from "zod";
import { gateRuleSchema } from "@/lib/domain/gate-rule";
import { route } from "@/lib/http/route";
import { applyPreset } from "@/lib/services/settings";

export const POST = route(
  {
    summary: "Add the rules of TensorRT-LLM's disaggregated stress tests",
    role: "admin",
    response: z.array(gateRuleSchema),
    status: 201,
  },
  ({ user }) => applyPreset(user),
);
