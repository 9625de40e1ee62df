import { z } from "zod";
import { longText, shortText } from "@/lib/domain/runs/fields";

export const newSavedViewSchema = z.object({
  name: shortText,
  note: longText.optional(),
  query: z
    .string("must be text")
    .trim()
    .min(1, "must not be empty")
    .max(8000, "must be 8,000 characters at most")
    .describe("The parameters of the page /explore, such as study=batch-size&x=concurrency"),
  replace: z.boolean("must be true or false").optional().describe("Whether it may replace a view of the same name"),
});
export type NewSavedView = z.infer<typeof newSavedViewSchema>;

export const savedViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  note: z.string().nullable(),
  query: z.string(),
  savedBy: z.string(),
  savedAt: z.string(),
});
export type SavedView = z.infer<typeof savedViewSchema>;
