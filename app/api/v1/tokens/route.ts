import { createdTokenSchema, newTokenSchema, tokenSchema } from "@/lib/domain/access/tokens";
import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { route } from "@/lib/http/route";
import { createToken, listTokens } from "@/lib/services/access/tokens";

export const GET = route(
  { summary: "List tokens", role: "admin", query: pageQuery, response: listOf(tokenSchema) },
  async ({ query }) => pageOf(await listTokens(), query),
);

export const POST = route(
  { summary: "Make a token", role: "admin", body: newTokenSchema, response: createdTokenSchema, status: 201 },
  ({ body, user }) => createToken(body, user),
);
