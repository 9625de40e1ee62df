import { config } from "zod/v4/core";

// Otherwise zod tries `eval` to see whether it may compile its schemas, and the browser reports a breach of the policy.
config({ jitless: true });
