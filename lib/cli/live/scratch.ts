/** A follower's own folder: its journal, and what it needs to go on after a restart. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { markOf, stateOf } from "@/lib/store/process-mark";
import { newId, sha256 } from "@/lib/util/ids";
import type { FileState } from "./followed-file";

export interface Saved {
  id: string;
  pieces: number;
  files: FileState[];
}

const STATE = "state.json";

export class Scratch {
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-follower-"));
  /** Leads a later follower of the same thing here. */
  private readonly pointer: string | null;

  constructor(identity: string | null) {
    this.pointer = identity && path.join(os.tmpdir(), `stressboard-following-${sha256(identity).slice(0, 24)}`);
  }

  /** Takes over what a follower that was killed left, if it was this user's. */
  inherit(): Saved | null {
    if (!this.pointer) return null;
    try {
      const earlier = fs.readlinkSync(this.pointer);
      if (fs.lstatSync(this.pointer).uid !== process.getuid?.()) return null;
      const saved: Saved & { owner: string } = JSON.parse(fs.readFileSync(path.join(earlier, STATE), "utf8"));
      if (stateOf(saved.owner) !== "ended") return null;
      fs.renameSync(earlier, this.folder);
      return saved;
    } catch {
      return null;
    }
  }

  /** Pieces are sent only once this lists them, so that their numbers mean the same after a restart. */
  save(saved: Saved): void {
    const file = path.join(this.folder, STATE);
    fs.writeFileSync(`${file}.new`, JSON.stringify({ ...saved, owner: markOf(process.pid) }));
    fs.renameSync(`${file}.new`, file);
  }

  announce(): void {
    if (!this.pointer) return;
    const spare = `${this.folder}-${newId()}`;
    fs.symlinkSync(this.folder, spare);
    fs.renameSync(spare, this.pointer);
  }

  remove(): void {
    for (const own of [this.pointer ?? [], this.folder].flat()) fs.rmSync(own, { recursive: true, force: true });
  }
}
