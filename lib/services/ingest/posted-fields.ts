import { type Fields, mergeFields } from "@/lib/domain/fields";
import { readFields } from "@/lib/domain/read-fields";
import { maskValue } from "@/lib/domain/secrets";
import { listInWords } from "@/lib/domain/text";

export type FieldEntries = [string, string][];

/** Form fields outrank query parameters. `original` is before masking, and is only ever hashed. */
export function readPostedFields(
  form: FieldEntries,
  query: FieldEntries,
): { fields: Fields; original: Fields; warnings: string[] } {
  const read = (mask: typeof maskValue): ReturnType<typeof readFields>[] =>
    [form, query].map((entries) => readFields(entries.map(([name, value]) => [name, mask(name, value)])));
  const secret = [...form, ...query].filter(([name, value]) => maskValue(name, value) !== value).map(([name]) => name);
  const masked = read(maskValue);
  const merged = (layers: typeof masked): Fields => mergeFields(...layers.map(({ fields }) => fields));
  return {
    fields: merged(masked),
    original: merged(secret.length > 0 ? read((_name, value) => value) : masked),
    warnings: [
      ...masked.flatMap(({ warnings }) => warnings),
      ...(secret.length > 0 ? [`A secret was masked before storing, in ${listInWords(secret)}.`] : []),
    ],
  };
}
