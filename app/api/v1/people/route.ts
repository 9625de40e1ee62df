import { newPersonSchema, personSchema } from "@/lib/domain/access/people";
import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { route } from "@/lib/http/route";
import { addPerson, listPeople } from "@/lib/services/access/people";

export const GET = route(
  { summary: "List people, and their roles", role: "admin", query: pageQuery, response: listOf(personSchema) },
  async ({ query }) => pageOf(await listPeople(), query),
);

export const POST = route(
  {
    summary: "Give a role to someone who has not signed in yet",
    role: "admin",
    body: newPersonSchema,
    response: personSchema,
    status: 201,
  },
  ({ body, user }) => addPerson(body, user),
);
