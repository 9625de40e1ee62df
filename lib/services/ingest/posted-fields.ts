import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { readFields } from "@/lib/domain/runs/read-fields";
import { maskName, maskValue } from "@/lib/domain/secrets";
import { listInWords } from "@/lib/util/text";

type FieldEntry = [name: string, value: string];
export type FieldEntries = FieldEntry[];

/** A label's key is stored, and an unknown field's name is quoted in a warning. */
export const maskEntry = ([name, value]: FieldEntry): FieldEntry => [maskName(name), maskValue(name, value)];

/** Form fields outrank query parameters. `original` is before masking, and is only ever hashed. */
export function readPostedFields(
  form: FieldEntries,
  query: FieldEntries,
): { fields: Fields; original: Fields; warnings: string[] } {
  const read = (written: (entry: FieldEntry) => FieldEntry): ReturnType<typeof readFields>[] =>
    [form, query].map((entries) => readFields(entries.map(written)));
  const secret = [...form, ...query].flatMap((entry) => {
    const [name, value] = maskEntry(entry);
    return name === entry[0] && value === entry[1] ? [] : [name];
  });
  const masked = read(maskEntry);
  const merged = (layers: typeof masked): Fields => mergeFields(...layers.map(({ fields }) => fields));
  return {
    fields: merged(masked),
    original: merged(secret.length > 0 ? read((entry) => entry) : masked),
    warnings: [
      ...masked.flatMap(({ warnings }) => warnings),
      ...(secret.length > 0 ? [`A secret was masked before storing, in ${listInWords(secret)}.`] : []),
    ],
  };
}
