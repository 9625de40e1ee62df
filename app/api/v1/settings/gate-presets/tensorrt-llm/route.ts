import { z } from "zod";
import { savedGateRuleSchema } from "@/lib/domain/gates/gate-rule";
import { route } from "@/lib/http/route";
import { applyPreset } from "@/lib/services/gates/gate-rules";

export const POST = route(
  {
    summary: "Add the rules of TensorRT-LLM's disaggregated stress tests, keeping any value already set",
    role: "admin",
    response: z.array(savedGateRuleSchema),
    status: 201,
  },
  ({ user }) => applyPreset(user),
);
