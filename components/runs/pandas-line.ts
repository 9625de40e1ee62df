/**
 * One line of Python that loads an export. Left to itself, pandas would read build 1.10 as 1.1, and a setting of "None"
 * as missing. The token is named, never shown, so that the line can be shared.
 */
export function pandasLine(url: string, needsToken: boolean): string {
  const options = [
    JSON.stringify(url),
    ...(needsToken ? ['storage_options={"Authorization": "Bearer " + os.environ["STRESSBOARD_TOKEN"]}'] : []),
    'parse_dates=["startedAt"], dtype={"build": str, "commit": str}',
    'keep_default_na=False, na_values=[""], low_memory=False',
  ];
  return `import ${needsToken ? "os, " : ""}pandas as pd; runs = pd.read_csv(${options.join(", ")})`;
}
