import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { newSavedViewSchema, savedViewSchema } from "@/lib/domain/explore/saved-views";
import { route } from "@/lib/http/route";
import { listSavedViews, saveView } from "@/lib/services/explore/saved-views";

export const GET = route(
  { summary: "List the saved views of Explore", role: "read", query: pageQuery, response: listOf(savedViewSchema) },
  ({ query }) => listSavedViews(query),
);

export const POST = route(
  {
    summary: "Save a view of Explore by name, with a note",
    role: "review",
    body: newSavedViewSchema,
    response: savedViewSchema,
    status: 201,
  },
  ({ body, user }) => saveView(body, user),
);
