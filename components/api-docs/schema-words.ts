import { uniq } from "es-toolkit";
import type { JsonSchema } from "@/lib/domain/api/openapi";

export type Schemas = Record<string, JsonSchema>;

const nameOf = (reference: string): string => reference.split("/").at(-1) ?? "";
const choicesOf = ({ anyOf, oneOf }: JsonSchema): JsonSchema[] | undefined => anyOf ?? oneOf;

function valuesOf({ additionalProperties, properties }: JsonSchema): JsonSchema | undefined {
  return !properties && typeof additionalProperties === "object" ? additionalProperties : undefined;
}

export function typeInWords(schema: JsonSchema): string {
  const [choices, values] = [choicesOf(schema), valuesOf(schema)];
  if (schema.$ref) return nameOf(schema.$ref);
  if (choices) return uniq(choices.map(typeInWords)).join(" or ");
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.items) return `list of ${typeInWords(schema.items)}`;
  if (values) return `map of ${typeInWords(values)}`;
  return schema.format === "binary" ? "file" : (schema.format ?? [schema.type ?? "any"].flat().join(" or "));
}

/** The objects whose fields describe this value: itself, a list's items, or each of its choices. */
export function objectsIn(schema: JsonSchema, named: Schemas): JsonSchema[] {
  if (schema.properties) return [schema];
  const inner = choicesOf(schema) ?? [schema.$ref ? named[nameOf(schema.$ref)] : (schema.items ?? valuesOf(schema))];
  return inner.flatMap((each) => (each ? objectsIn(each, named) : []));
}

export function notesOn(schema: JsonSchema): string {
  const { description, minimum, maximum, default: fallback } = { ...choicesOf(schema)?.[0], ...schema };
  return [
    description,
    minimum !== undefined && maximum !== undefined && maximum <= 100_000 && `${minimum} to ${maximum}`,
    fallback !== undefined && `default ${JSON.stringify(fallback)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
