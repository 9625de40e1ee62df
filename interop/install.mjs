// Installs the released tools. It needs no Node packages, so CI can start it before anything else.
import { installTools } from "./environments.mjs";

await installTools().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
