import { z } from "zod";

const commandSchema = z.object({
  of: z.enum(["server", "load", "test"]),
  command: z.string().describe("As it was recorded, with secrets masked"),
  file: z.string().nullable().describe("Null for one that was posted as a field"),
  line: z.number().nullable(),
});
export type RecordedCommand = z.infer<typeof commandSchema>;

export const reproductionSchema = z.object({
  configFiles: z.array(z.object({ name: z.string(), sha256: z.string() })).describe("Its serving configs, as posted"),
  settings: z.string().nullable().describe("Its serving settings, as YAML"),
  commands: z.array(commandSchema),
  notes: z.array(z.string()).describe("Why a command that its files may hold is not given"),
});
export type Reproduction = z.infer<typeof reproductionSchema>;
