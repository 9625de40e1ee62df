/** Reads the named arguments out of a printed `argparse.Namespace`. One that is None is left out. */
export function argumentReader(...names: string[]): (text: string) => Record<string, unknown> {
  const argument = new RegExp(`[( ](${names.join("|")})=('[^']*'|[\\d.]+|True|False)`, "g");
  const asValue = (printed: string): unknown =>
    printed.startsWith("'") ? printed.slice(1, -1) : /^\D/.test(printed) ? printed === "True" : Number(printed);
  return (text) =>
    Object.fromEntries([...text.matchAll(argument)].map(([, name, value = ""]) => [name, asValue(value)]));
}
