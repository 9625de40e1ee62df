/** Sends the journal to the board, at the board's own pace. Nothing waits for it until the test has ended. */
import { type ClientOptions, call, jsonBody } from "@/lib/cli/client";
import { note } from "@/lib/cli/terminal";
import { type Begun, begunSchema, type LiveFile, receivedSchema, type Update } from "@/lib/domain/live/updates";
import { isProblem, messageOf } from "@/lib/util/problem";
import type { Journal } from "./journal";
import type { Standing } from "./reading";

/** Well under the board's limit on a body, once it is in base64. */
const BYTES_AT_ONCE = 1e6;
const TIMEOUT_MS = 30_000;

export interface Collected extends Standing {
  /** How many of the journal's pieces may be sent. */
  pieces: number;
  files: LiveFile[];
}

export class Sender {
  begun: Begun | null = null;
  private received = 0;
  private filesSent = "";
  private lastTrouble: string | null = null;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly route: string,
    private readonly fields: Record<string, string>,
    private readonly journal: Journal,
    private readonly options: ClientOptions,
  ) {}

  private piecesUpTo(end: number): Update["pieces"] {
    const pieces: Update["pieces"] = [];
    for (let bytes = 0; bytes < BYTES_AT_ONCE && this.received + pieces.length < end; ) {
      const { file, data } = this.journal.piece(this.received + pieces.length);
      pieces.push({ file, data: data.toString("base64") });
      bytes += data.length;
    }
    return pieces;
  }

  private async exchange({ pieces, files, status, detail }: Collected, retries: number): Promise<boolean> {
    const [route, fields, options] = [this.route, this.fields, { ...this.options, retries }];
    const wanted = { route, silenceMs: TIMEOUT_MS };
    if (!this.begun) {
      this.begun = await call(options, {
        ...wanted,
        method: "PUT",
        body: jsonBody({ fields, status }),
        answer: begunSchema,
      });
      [this.received, this.filesSent] = [this.begun.received, ""];
      note(`Watch it at ${this.begun.url}`);
    }
    const list = JSON.stringify(files);
    const update: Update = {
      first: this.received,
      pieces: this.piecesUpTo(pieces),
      status,
      detail,
      ...(list !== this.filesSent && { files }),
    };
    const answer = await call(options, {
      ...wanted,
      method: "POST",
      route: `${route}/updates`,
      body: jsonBody(update),
      answer: receivedSchema,
    });
    [this.received, this.filesSent] = [answer.received, list];
    return this.received >= pieces;
  }

  /** One update. Resolves to whether the board then has every piece. */
  send(latest: () => Collected, retries = 0): Promise<boolean> {
    const sending = this.turn.then(() => this.exchange(latest(), retries));
    this.turn = sending.catch((error: unknown) => {
      // The board may have been set up anew.
      if (isProblem(error) && error.status === 404) this.begun = null;
    });
    return sending;
  }

  /** The same, where a failure is only told, and only once. Resolves to whether to send again at once. */
  async offer(latest: () => Collected): Promise<boolean> {
    try {
      const isUpToDate = await this.send(latest);
      if (this.lastTrouble !== null) note("The board answers again.");
      this.lastTrouble = null;
      return !isUpToDate;
    } catch (error) {
      if (this.lastTrouble === null)
        note(`${messageOf(error)} The test goes on, and what it writes is kept for the board.`);
      this.lastTrouble = messageOf(error);
      return false;
    }
  }
}
