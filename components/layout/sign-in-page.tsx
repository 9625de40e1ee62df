"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { Card, PageHeader } from "@/components/ui/page";
import { SignInForm } from "@/components/ui/sign-in";
import { RETURN_TO, useSession } from "@/lib/client/session";
import { isSignInFailure, SIGN_IN_FAILURES } from "@/lib/domain/access/sign-in-failures";

function leave(isPopup: boolean): void {
  if (isPopup) close();
  const address = sessionStorage.getItem(RETURN_TO);
  sessionStorage.removeItem(RETURN_TO);
  location.replace(address ?? "/");
}

/** Where every sign-in with the provider ends. */
export function SignInPage(): ReactNode {
  const [query, user] = [useSearchParams(), useSession().data?.user];
  const [key, isPopup] = [query.get("failure"), query.has("popup")];
  const failure = isSignInFailure(key) ? SIGN_IN_FAILURES[key] : null;
  const isDone = Boolean(user) && !failure;
  useEffect(() => {
    if (isDone) leave(isPopup);
  }, [isDone, isPopup]);
  return (
    <div className="mx-auto mt-12 flex w-full max-w-md flex-col gap-4">
      <PageHeader
        title="Sign in"
        answer={failure?.title ?? (user ? `Signed in as ${user.name}` : "Who are you?")}
        detail={failure?.advice}
      />
      {!isDone && (
        <Card>
          <SignInForm anotherAccount={key === "no-role" || key === "denied"} onDone={() => leave(isPopup)} />
        </Card>
      )}
    </div>
  );
}
