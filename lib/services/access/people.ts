import { accessOf, type Identity, unsharedName } from "@/lib/domain/access/claims";
import type { NewPerson, Person } from "@/lib/domain/access/people";
import { configuredProvider, type Provider } from "@/lib/domain/access/provider";
import type { AssignedRole } from "@/lib/domain/access/roles";
import { stateOf } from "@/lib/domain/access/token-state";
import type { User } from "@/lib/domain/access/tokens";
import { type AuditEntry, recordAudit } from "@/lib/store/access/audit";
import { allPeople, deletePerson, type StoredPerson, savePerson, withPeople } from "@/lib/store/access/people";
import { deleteSessions } from "@/lib/store/access/sessions";
import { allTokens } from "@/lib/store/access/tokens";
import type { Db } from "@/lib/store/db";
import { newId } from "@/lib/util/ids";
import { orNotFound, Problem } from "@/lib/util/problem";
import { CONFIGURED_ADMIN } from "./configured-token";

const SOURCES = { settings: "set in Settings", claim: "from the provider", default: "by default" };

function described(person: StoredPerson): Person {
  const { id, name, email, emailVerified, groups, assignedRole, lastSignInAt } = person;
  const access = accessOf(person, configuredProvider());
  return {
    id,
    name,
    email,
    emailVerified,
    groups,
    assignedRole,
    ...access,
    lastSignInAt: lastSignInAt?.toISOString() ?? null,
  };
}

function roleInWords({ role, roleFrom }: Person): string {
  return `${role ?? "no access"}${roleFrom ? `, ${SOURCES[roleFrom]}` : ""}`;
}

function entryAbout(person: Person, by: string, action: string, detail: string): AuditEntry {
  return {
    by,
    action,
    subject: person.name,
    detail: person.email && person.email !== person.name ? `${detail} (${person.email})` : detail,
  };
}

/** Someone left with no role loses their sessions, which would otherwise wake with the next role. */
async function save(tx: Db, stored: StoredPerson): Promise<Person> {
  const person = described(stored);
  await savePerson(tx, stored);
  if (!person.role) await deleteSessions({ personId: person.id }, tx);
  return person;
}

function changesAtSignIn(before: Person | null, after: Person): AuditEntry[] {
  const entry = (action: string, detail: string): AuditEntry => entryAbout(after, after.name, action, detail);
  // A stranger with an account at the provider leaves nothing in the trail.
  if (!before) return after.role ? [entry("person.joined", `Role: ${roleInWords(after)}`)] : [];
  if (!before.role && !after.role) return [];
  return [
    ...(before.name === after.name ? [] : [entry("person.renamed", `Was ${before.name}`)]),
    ...(before.role === after.role
      ? []
      : [entry("person.role-changed", `From ${before.role ?? "no access"} to ${roleInWords(after)}`)]),
  ];
}

/** Records what the provider said of an account. One with no role is recorded too, so that an admin can give it one. */
export function notePerson(identity: Identity, { issuer }: Provider): Promise<Person> {
  return withPeople(async (tx, people) => {
    const known = people.find((person) => person.issuer === issuer && person.subject === identity.subject);
    // An address that the provider does not vouch for could be anyone's.
    const added = people.find(
      ({ subject, email }) => subject === null && identity.emailVerified && email === identity.email,
    );
    const others = people.filter((person) => person !== known && person !== added);
    const tokens = (await allTokens(tx)).filter((token) => stateOf(token, Date.now()) === "live");
    if (added) await deletePerson(tx, added.id);
    const person = await save(tx, {
      ...identity,
      id: known?.id ?? added?.id ?? newId(),
      issuer,
      name: unsharedName(
        identity,
        [...others, ...tokens, CONFIGURED_ADMIN].map(({ name }) => name),
      ),
      assignedRole: known?.assignedRole ?? added?.assignedRole ?? null,
      lastSignInAt: new Date(),
    });
    await recordAudit(tx, changesAtSignIn(known ? described(known) : null, person));
    return person;
  });
}

export async function listPeople(): Promise<Person[]> {
  return (await allPeople()).map(described);
}

export function addPerson({ email, role }: NewPerson, user: User): Promise<Person> {
  if (!configuredProvider())
    throw new Problem(
      409,
      "This board has no OpenID provider for people to sign in with. Set STRESSBOARD_OIDC_ISSUER.",
    );
  return withPeople(async (tx, people) => {
    const issuer = configuredProvider()?.issuer;
    const listed = people.find(
      (each) => each.email === email && (each.subject === null || (each.emailVerified && each.issuer === issuer)),
    );
    if (listed) throw new Problem(409, `${listed.name} is listed with that email already. Change their role instead.`);
    const unseen = { issuer: null, subject: null, emailVerified: false, groups: [], lastSignInAt: null };
    const person = await save(tx, { ...unseen, id: newId(), name: email, email, assignedRole: role });
    await recordAudit(tx, entryAbout(person, user.name, "person.added", `Role: ${roleInWords(person)}`));
    return person;
  });
}

function withPerson<T>(id: string, work: (tx: Db, person: StoredPerson) => Promise<T>): Promise<T> {
  return withPeople((tx, people) =>
    work(
      tx,
      orNotFound(
        people.find((person) => person.id === id),
        `person ${id}`,
      ),
    ),
  );
}

export function assignRole(id: string, assignedRole: AssignedRole | null, user: User): Promise<Person> {
  return withPerson(id, async (tx, stored) => {
    const person = await save(tx, { ...stored, assignedRole });
    const detail = `From ${described(stored).role ?? "no access"} to ${roleInWords(person)}`;
    await recordAudit(tx, entryAbout(person, user.name, "person.role-changed", detail));
    return person;
  });
}

export function signOutEverywhere(id: string, user: User): Promise<void> {
  return withPerson(id, async (tx, stored) => {
    await deleteSessions({ personId: id }, tx);
    await recordAudit(tx, entryAbout(described(stored), user.name, "person.signed-out", "In every browser"));
  });
}

export function removePerson(id: string, user: User): Promise<void> {
  return withPerson(id, async (tx, stored) => {
    const person = described(stored);
    await deletePerson(tx, id);
    await recordAudit(tx, entryAbout(person, user.name, "person.removed", `Role was: ${roleInWords(person)}`));
  });
}
