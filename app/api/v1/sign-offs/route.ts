import { pageOf } from "@/lib/domain/api/paging";
import { listOf } from "@/lib/domain/api/queries";
import { newSignOffSchema, signOffQuerySchema, signOffRowSchema, signOffSchema } from "@/lib/domain/release/sign-off";
import { route } from "@/lib/http/route";
import { listSignOffs, signOff } from "@/lib/services/release/sign-offs";

export const GET = route(
  {
    summary: "List sign-offs, newest first",
    role: "read",
    query: signOffQuerySchema,
    response: listOf(signOffRowSchema),
  },
  async ({ query }) => pageOf(await listSignOffs(query.build), query),
);

export const POST = route(
  {
    summary: "Approve or reject a build",
    role: "review",
    body: newSignOffSchema,
    response: signOffSchema,
    status: 201,
  },
  ({ body, user }) => signOff(body, user),
);
