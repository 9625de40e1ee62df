import { z } from "zod";
import type { JsonSchema } from "@/lib/domain/api/openapi";
import { instant } from "@/lib/domain/runs/fields";

/** Turns zod schemas into JSON Schema, and collects the named ones that they refer to. */
export class SchemaBook {
  readonly named: Record<string, JsonSchema> = {};

  convert(schema: z.ZodType): JsonSchema {
    // Wrapped, so that a named schema at the top becomes a reference too. As input, an object is open to new fields.
    const converted = z.toJSONSchema(z.object({ value: schema }), { io: "input", unrepresentable: "any", override });
    const { properties, $defs }: JsonSchema & { $defs?: Record<string, JsonSchema> } = JSON.parse(
      JSON.stringify(converted).replaceAll('"#/$defs/', '"#/components/schemas/'),
    );
    Object.assign(this.named, $defs);
    return properties?.value ?? {};
  }
}

const override: NonNullable<Parameters<typeof z.toJSONSchema>[1]>["override"] = ({ jsonSchema, zodSchema }) => {
  delete jsonSchema.id;
  // zod spells out a format as a pattern hundreds of characters long.
  if (jsonSchema.format) delete jsonSchema.pattern;
  // A link is whatever a browser takes, which is more than a strict URI.
  if (jsonSchema.format === "uri") Object.assign(jsonSchema, { format: "url", pattern: "^[Hh][Tt][Tt][Pp][Ss]?://" });
  if (zodSchema instanceof z.ZodPipe && zodSchema.out === instant) {
    jsonSchema.pattern = "^\\s*\\d{4}-\\d\\d-\\d\\d";
    jsonSchema.description ??= "An ISO 8601 date or time";
  }
  // Text is trimmed before its length is checked.
  if (jsonSchema.minLength && zodSchema instanceof z.ZodString && !zodSchema.safeParse(" ").success)
    jsonSchema.pattern ??= "\\S";
};
