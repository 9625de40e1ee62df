/** What people say of a regression short of accepting it: an owner, a bug, comments, and that it is noise. */
import { z } from "zod";
import { longText, shortText, webLink } from "@/lib/domain/runs/fields";
import { LAPSES, NOTE_KINDS } from "./constants";

const noteSchema = z.object({
  id: z.number(),
  kind: z.enum(NOTE_KINDS),
  text: z.string().nullable().describe("The comment, owner, link or reason. Null takes an owner or a bug away"),
  by: z.string(),
  at: z.string(),
});
export type TriageNote = z.infer<typeof noteSchema>;
export type NewNote = Pick<TriageNote, "kind" | "text">;

/** The fields that a listed regression gains. */
export const notedSchema = z.object({
  owner: z.string().nullable(),
  bug: z.string().nullable(),
  dismissal: z
    .object({
      by: z.string(),
      at: z.string(),
      reason: z.string().nullable(),
      lapsed: z.enum(LAPSES).nullable().describe("Why it no longer holds"),
    })
    .nullable(),
  notes: z.array(noteSchema).describe("Its comments and each change to the three above, oldest first"),
});
export type Noted = z.infer<typeof notedSchema>;

export const assignmentSchema = z
  .strictObject({ owner: shortText.nullish(), bug: webLink.nullish() })
  .refine(
    ({ owner, bug }) => owner !== undefined || bug !== undefined,
    "must give an owner or a bug, or null to clear one",
  );
export type Assignment = z.infer<typeof assignmentSchema>;

export const commentSchema = z.strictObject({ text: longText });
export const dismissalSchema = z.strictObject({ reason: longText.nullish() });
