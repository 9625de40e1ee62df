import { frontierQuerySchema, frontierSchema } from "@/lib/domain/hardware/frontier";
import { route } from "@/lib/http/route";
import { frontierView } from "@/lib/services/hardware/hardware";

export const GET = route(
  {
    summary: "Each hardware's Pareto frontier, and its value at a target",
    role: "read",
    query: frontierQuerySchema,
    response: frontierSchema,
  },
  ({ query }) => frontierView(query),
);
