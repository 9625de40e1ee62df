"use client";

import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "@/lib/client/api";
import { RETURN_TO, useHadRole, useSession } from "@/lib/client/session";
import { withParams } from "@/lib/client/urls";
import type { Role } from "@/lib/domain/access/roles";
import { Button } from "./button";
import { Field, Form } from "./form";

interface SignInProps {
  needs?: Role;
  /** The provider opens in a window of its own, so that this page keeps what was typed. */
  keepsPage?: boolean;
  anotherAccount?: boolean;
  onDone?(): void;
  onCancel?(): void;
}

function ProviderButton({ keepsPage, anotherAccount }: SignInProps): ReactNode {
  const { provider, user } = useSession().data ?? {};
  if (!provider) return null;
  const query = { anotherAccount: anotherAccount || user ? "true" : null };
  function go(url: string): void {
    if (keepsPage && open(withParams(url, { ...query, popup: "true" }), "_blank", "popup,width=520,height=700")) return;
    if (location.pathname !== "/sign-in") sessionStorage.setItem(RETURN_TO, location.href);
    location.assign(withParams(url, query));
  }
  return (
    <>
      <Button look="primary" icon={LogIn} onClick={() => go(provider.url)}>
        Sign in with {provider.name}
      </Button>
      <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-t after:flex-1 after:border-t">
        or with a token
      </p>
    </>
  );
}

export function SignInForm({ needs, onDone, onCancel, ...how }: SignInProps): ReactNode {
  const { user, provider } = useSession().data ?? {};
  return (
    <Form
      submit="Sign in"
      submitLook={provider ? "plain" : "primary"}
      onSubmit={({ token }) => send("POST", "/session", { body: { token } })}
      onDone={onDone}
      onCancel={onCancel}
    >
      {needs && (
        <p className="text-muted">
          This needs {provider ? "" : "a token with "}the {needs} role
          {user ? `, and ${user.name} has only ${user.role}` : ""}.
        </p>
      )}
      <ProviderButton {...how} />
      <Field
        label="Token"
        name="token"
        type="password"
        required
        autoComplete="off"
        hint="The server prints an admin token when it first starts. An admin makes others in Settings."
      />
    </Form>
  );
}

/** Shows its children to someone with the role, and asks anyone else to sign in. */
export function WithRole({
  needs,
  onCancel,
  children,
}: {
  needs: Role;
  onCancel?(): void;
  children: ReactNode;
}): ReactNode {
  return useHadRole(needs) ? children : <SignInForm needs={needs} onCancel={onCancel} />;
}
