import { z } from "zod";
import type { User } from "@/lib/domain/access/tokens";
import { shortText } from "@/lib/domain/runs/fields";
import { normaliseHardware } from "@/lib/domain/runs/names";
import { parseOrRefuse } from "@/lib/domain/runs/read-fields";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { changeSetting } from "@/lib/store/settings/settings";
import { known } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";

export async function setHardware(
  typed: string,
  given: Omit<HardwareFacts, "name">,
  user: User,
): Promise<HardwareFacts> {
  const spelled = parseOrRefuse(z.object({ name: shortText }), { name: typed }).name;
  const name = normaliseHardware(spelled);
  const { facts } = await changeSetting("hardware", user.name, (all) => {
    const before = all.find((each) => each.name === name);
    // Someone who adds `B200_PCIe` does not mean to clear what is known of B200.
    const changes = before && spelled.toLowerCase() !== name.toLowerCase() ? known(given) : given;
    const facts = { ...before, ...changes, name };
    // It keeps its place in the list, which is what gives it its colour.
    const value = before ? all.map((each) => (each === before ? facts : each)) : [...all, facts];
    return { value, facts, detail: `${name}: ${JSON.stringify(changes)}` };
  });
  return facts;
}

/** Its runs stay, and so it is still listed while it has any. */
export async function removeHardware(name: string, user: User): Promise<void> {
  await changeSetting("hardware", user.name, (all) => {
    const removed = orNotFound(
      all.find((each) => each.name === name),
      `hardware ${name} in Settings`,
    );
    return { value: all.filter((each) => each !== removed), detail: `Removed ${JSON.stringify(removed)}` };
  });
}
