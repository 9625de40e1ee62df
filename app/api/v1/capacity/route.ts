import { capacityQuerySchema, capacitySchema } from "@/lib/domain/capacity/capacity";
import { route } from "@/lib/http/route";
import { capacityView } from "@/lib/services/capacity/capacity";

export const GET = route(
  {
    summary: "The fewest GPUs of each hardware that serve a request rate within limits",
    role: "read",
    query: capacityQuerySchema,
    response: capacitySchema,
  },
  ({ query }) => capacityView(query),
);
