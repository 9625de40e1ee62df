import { baselineSchema, newRevisionSchema } from "@/lib/domain/release/baselines";
import { route } from "@/lib/http/route";
import { reviseBaseline } from "@/lib/services/release/baselines";

export const POST = route(
  {
    summary: "Add or replace cases of a baseline",
    role: "review",
    body: newRevisionSchema,
    response: baselineSchema,
    status: 201,
  },
  ({ param, body, user }) => reviseBaseline(param("name"), body, user),
);
