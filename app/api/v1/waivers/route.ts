import { newWaiverSchema, waiverListSchema, waiverQuerySchema, waiverSchema } from "@/lib/domain/release/waivers";
import { route } from "@/lib/http/route";
import { createWaiver, listWaivers } from "@/lib/services/release/waivers";

export const GET = route(
  { summary: "List waivers", role: "read", query: waiverQuerySchema, response: waiverListSchema },
  ({ query }) => listWaivers(query),
);

export const POST = route(
  { summary: "Waive a case or a test", role: "review", body: newWaiverSchema, response: waiverSchema, status: 201 },
  ({ body, user }) => createWaiver(body, user),
);
