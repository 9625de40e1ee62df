import path from "node:path";

/** The launcher resolves STRESSBOARD_DATA before the server starts, since Next changes the working folder. */
export function dataPath(...parts: string[]): string {
  return path.join(process.env.STRESSBOARD_DATA ?? "stressboard-data", ...parts);
}
