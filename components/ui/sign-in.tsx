"use client";

import type { ReactNode } from "react";
import { send } from "@/lib/client/api";
import { useRole, useSession } from "@/lib/client/session";
import type { Role } from "@/lib/domain/access/roles";
import { Field, Form } from "./form";

export function SignInForm({
  needs,
  onDone,
  onCancel,
}: {
  needs?: Role;
  onDone?(): void;
  onCancel?(): void;
}): ReactNode {
  const user = useSession().data?.user;
  return (
    <Form
      submit="Sign in"
      onSubmit={({ token }) => send("POST", "/session", { body: { token } })}
      onDone={onDone}
      onCancel={onCancel}
    >
      {needs && (
        <p className="text-muted">
          This needs a token with the {needs} role{user ? `, and ${user.name} has only ${user.role}` : ""}.
        </p>
      )}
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
  return useRole(needs) ? children : <SignInForm needs={needs} onCancel={onCancel} />;
}
