import fs from "node:fs";
import { scratchFolder, startBoard } from "./board";

/** Creating the embedded database takes seconds, so it is done once and each test's board starts from a copy. */
export default async function prepareTemplate() {
  const data = scratchFolder();
  await (await startBoard({ data })).stop();
  process.env.STRESSBOARD_TEST_TEMPLATE = data;
  return () => fs.rmSync(data, { recursive: true, force: true });
}
