import { z } from "zod";
import { gateRuleSchema } from "@/lib/domain/gates/gate-rule";
import { detectorSettingsSchema } from "@/lib/domain/regressions/detector-settings";
import { DEFAULT_BRANCHES } from "@/lib/domain/runs/branches";
import { positiveWhole, shortText, testId, webLink } from "@/lib/domain/runs/fields";

export const aliasSchema = z.strictObject({ alias: testId, model: testId });
export type Alias = z.infer<typeof aliasSchema>;

export const newLogPatternSchema = z.strictObject({
  action: z.enum(["fatal", "ignore"], "must be fatal or ignore"),
  pattern: z.string("must be text").min(1, "must not be empty").max(300, "must be 300 characters at most"),
  note: shortText.optional(),
});
export const logPatternSchema = newLogPatternSchema.extend({ id: z.string() });

const amount = z.number("must be a number above 0").positive("must be a number above 0").max(1e9);
export const hardwareFactsSchema = z.strictObject({
  computeCapability: amount.nullish().describe("Such as 10.3"),
  memoryGb: amount.nullish(),
  gpusPerNode: positiveWhole.nullish(),
  pricePerHour: amount.nullish().describe("Of one GPU"),
});
export const hardwareSchema = hardwareFactsSchema.extend({ name: z.string() });
export type HardwareFacts = z.infer<typeof hardwareSchema>;

export const generalSettingsSchema = z.strictObject({
  repositoryUrl: webLink.nullable().describe("A GitHub or GitLab repository, for commit-range links"),
});

export const costSettingsSchema = z.strictObject({
  currency: z
    .string("must be text")
    .regex(/^[A-Za-z]{3}$/, "must be a currency's three letters, such as USD or EUR")
    .toUpperCase()
    .describe("Of the GPU-hour prices. Changing it converts nothing"),
});

const branchNames = z.array(shortText, "must be a list of branch names").max(50, "must be 50 names at most");
export const branchSettingsSchema = z.strictObject({
  main: branchNames.min(1, "must name a branch").describe("Where development lands. * stands for any text"),
  release: branchNames.describe("The lines that releases are cut from, such as release/*"),
});

export const settingsSchema = z.object({
  aliases: z.array(aliasSchema),
  gateRules: z.array(gateRuleSchema),
  logPatterns: z.array(logPatternSchema),
  hardware: z.array(hardwareSchema),
  general: generalSettingsSchema,
  costs: costSettingsSchema,
  branches: branchSettingsSchema,
  detector: detectorSettingsSchema,
});
export type Settings = z.infer<typeof settingsSchema>;

/** Starting values only: Settings edits them, and any other GPU is added there. */
const STARTING_HARDWARE: HardwareFacts[] = [
  { name: "GB300", computeCapability: 10.3, memoryGb: 288, gpusPerNode: 4 },
  { name: "B200", computeCapability: 10, memoryGb: 180, gpusPerNode: 8 },
  { name: "H200", computeCapability: 9, memoryGb: 141, gpusPerNode: 8 },
];

export const DEFAULT_SETTINGS: Settings = {
  aliases: [],
  gateRules: [],
  logPatterns: [],
  hardware: STARTING_HARDWARE,
  general: { repositoryUrl: null },
  costs: { currency: "USD" },
  branches: DEFAULT_BRANCHES,
  detector: { leastChanges: {}, judgedApart: [] },
};
