/** Many runs at once: how they are named, and what is answered of a change to them. */
import { z } from "zod";
import { formatCount } from "@/lib/util/display";
import { editSchema } from "./edits";
import { longText, shortText } from "./fields";
import { verdictSchema } from "./run";

/** They change in one transaction, which on the embedded database holds up every other request. */
export const MOST_SELECTED = 10_000;

export const selectionSchema = z.strictObject({
  ids: z
    .array(shortText, "must be a list of run ids")
    .min(1, "must name a run")
    .max(MOST_SELECTED, `must name ${formatCount(MOST_SELECTED)} runs at most`),
});
export const runIdsSchema = z.object({ ids: z.array(z.string()) });

export const bulkEditSchema = selectionSchema.extend({ fields: editSchema });
export const bulkExclusionSchema = selectionSchema.extend({
  reason: longText.nullable().describe("Why they are excluded, or null to let them count again"),
});

export const changedRunsSchema = z.object({
  changed: z.number().describe("How many runs"),
  verdicts: z
    .array(z.object({ id: z.string(), before: verdictSchema, after: verdictSchema }))
    .describe("The runs whose verdict is now another"),
});
export type ChangedRuns = z.infer<typeof changedRunsSchema>;

export const deletedRunsSchema = z.object({
  deleted: z.number().describe("How many runs"),
  files: z.number().describe("How many files nothing else used, and were freed"),
  bytes: z.number().describe("Their size before compression"),
});
export type DeletedRuns = z.infer<typeof deletedRunsSchema>;

const EDIT_GROUPS = ["case", "provenance", "profile", "env", "label", "gating"] as const;
export type EditGroup = (typeof EDIT_GROUPS)[number];

const editableFieldSchema = z.object({
  key: z.string().describe("As it is posted"),
  label: z.string(),
  group: z.enum(EDIT_GROUPS),
  description: z.string().nullable(),
  options: z.array(z.string()).nullable().describe("Every value that it can have, where there are few"),
  value: z.string().nullable().describe("As text, if all the runs have the same"),
  varies: z.boolean().describe("Whether the runs differ in it"),
});
export type EditableField = z.infer<typeof editableFieldSchema>;
export const editableFieldsSchema = z.object({ fields: z.array(editableFieldSchema) });
