import { gateRuleEditSchema, savedGateRuleSchema } from "@/lib/domain/gates/gate-rule";
import { route } from "@/lib/http/route";
import { editGateRule, removeGateRule } from "@/lib/services/gates/gate-rules";

export const PATCH = route(
  {
    summary: "Edit a gate rule. Null removes a scope or a limit",
    role: "admin",
    body: gateRuleEditSchema,
    response: savedGateRuleSchema,
  },
  ({ param, body, user }) => editGateRule(param("id"), body, user),
);

export const DELETE = route({ summary: "Remove a gate rule", role: "admin" }, ({ param, user }) =>
  removeGateRule(param("id"), user),
);
