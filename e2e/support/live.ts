import fs from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import type { Api } from "./api";
import { ADMIN_TOKEN, launch } from "./board";
import { folderWith, OUTSIDE_CI } from "./command";

/** A test that does nothing until it is given a line, and then exits with the status on it. */
export const WAITING = ["--", "sh", "-c", 'echo begun; read status; exit "$status"'];

/** Starts `run` or `push --follow` on a folder, for a model of its own. */
export function following(url: string, api: Api, model: string, [command, ...args]: string[], folder = folderWith()) {
  const fields = ["--model", model, "--hardware", "B200", "--build", `${model}-1`];
  const follower = launch([command, folder, ...fields, ...args], {
    ...OUTSIDE_CI,
    STRESSBOARD_URL: url,
    STRESSBOARD_TOKEN: ADMIN_TOKEN,
  });
  const at = (name: string) => path.join(folder, name);
  const all = async () => (await api.get("/live-runs")).items.filter((each) => each.model === model);
  async function live() {
    const [listed] = await all();
    return listed && api.get(`/live-runs/${listed.id}`);
  }
  return {
    ...follower,
    folder,
    fields,
    at,
    all,
    live,
    write(name: string, text: string | Buffer) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.appendFileSync(at(name), text);
    },
    shows: (wanted: object) =>
      expect.poll(() => live().catch(() => null), { intervals: [300], timeout: 60_000 }).toMatchObject(wanted),
    end(status = 0) {
      follower.child.stdin.end(`${status}\n`);
      return follower.exited;
    },
    runs: async () => (await api.get(`/runs?model=${model}`)).items,
  };
}
