import type { DemoClient } from "./post";

/** Runs once the nightlies are posted. `today` is for `nightOf`. */
export async function tellReleaseStory(client: DemoClient, _today: number): Promise<void> {
  await client.send("POST", "/settings/gate-presets/tensorrt-llm");
}
