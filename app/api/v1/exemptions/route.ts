import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { exemptionRowSchema, exemptionSchema, newExemptionSchema } from "@/lib/domain/release/waivers";
import { route } from "@/lib/http/route";
import { createExemption, listExemptions } from "@/lib/services/release/exemptions";

export const GET = route(
  {
    summary: "List retired cases and accepted skips",
    role: "read",
    query: pageQuery,
    response: listOf(exemptionRowSchema),
  },
  async ({ query }) => pageOf(await listExemptions(), query),
);

export const POST = route(
  {
    summary: "Retire a case, or accept a test's skip on one hardware",
    role: "review",
    body: newExemptionSchema,
    response: exemptionSchema,
    status: 201,
  },
  ({ body, user }) => createExemption(body, user),
);
