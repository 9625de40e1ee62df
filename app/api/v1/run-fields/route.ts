import { editableFieldsSchema, selectionSchema } from "@/lib/domain/runs/selection";
import { route } from "@/lib/http/route";
import { editableFields } from "@/lib/services/runs/selection";

export const POST = route(
  {
    summary: "What can be edited in these runs, and the values that they share. It changes nothing",
    role: "review",
    skipsSummaries: () => true,
    body: selectionSchema,
    response: editableFieldsSchema,
  },
  async ({ body }) => ({ fields: await editableFields(body.ids) }),
);
