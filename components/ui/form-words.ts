/** The server names a field as the API does, and a person knows it by its label. */

export function labelsIn(form: HTMLFormElement): Record<string, string> {
  const fields = [...form.querySelectorAll<HTMLInputElement>("[name]:not([type=radio])")];
  return Object.fromEntries(
    fields.flatMap(({ name, labels }) => (labels?.[0]?.textContent ? [[name, labels[0].textContent]] : [])),
  );
}

/** A name that opens a sentence, or one that can be no ordinary word. */
const NAME = /(?<=^|\. )([a-z]\w*)(?:\.\d+)?(?=[ :])|(?<![\w"/.-])([a-z]+[A-Z]\w*)/g;

export function inFormWords(message: string, labels: Record<string, string>): string {
  return message.replace(NAME, (whole, opening?: string, inner?: string) => {
    const name = opening ?? inner ?? "";
    return Object.hasOwn(labels, name) ? `“${labels[name]}”` : whole;
  });
}
