/** One thing that the files show against the server's having served the whole load. */
export interface Sign {
  status: "fail" | "unknown";
  reason: string;
  /** When progress stopped and until when it was watched, in seconds after the load began. */
  stall?: { from: number; to: number };
}
