/** The model in lm-eval's arguments, whether `key=value,key=value` or a Python dict. */
export function modelInArguments(text: string): string | undefined {
  const value = (key: string): string | undefined =>
    new RegExp(`(?:^|[,({\\s])['"]?${key}['"]?\\s*[=:]\\s*['"]?([^,'")}\\s]+)`).exec(text)?.[1];
  return value("pretrained") ?? value("model");
}
