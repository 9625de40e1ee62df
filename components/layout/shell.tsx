"use client";

import { FlaskConical } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { SignInForm } from "@/components/ui/sign-in";
import { Failed, Skeleton } from "@/components/ui/states";
import { ApiError } from "@/lib/client/api";
import { useBoard, useHadRole } from "@/lib/client/session";
import { Sidebar } from "./sidebar";
import { SignInAgain } from "./sign-in-again";

/** A page waits for the board's hardware, so that no chart is drawn first in the wrong colours. */
function Content({ children }: { children: ReactNode }): ReactNode {
  const { data, error, refetch } = useBoard();
  const [isSignIn, wasSignedIn] = [usePathname() === "/sign-in", useHadRole("read")];
  if (isSignIn || (data && wasSignedIn)) return children;
  if (error instanceof ApiError && error.status === 401)
    return (
      <Card title="Sign in to see this board" className="mx-auto mt-16 w-full max-w-md">
        <SignInForm />
      </Card>
    );
  if (data) return children;
  return error ? <Failed error={error} retry={() => refetch()} /> : <Skeleton height={320} />;
}

export function Shell({ demo, children }: { demo: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="min-h-dvh lg:flex">
      <a
        href="#content"
        className="sr-only rounded-md bg-surface focus:not-sr-only focus:absolute focus:z-20 focus:m-2 focus:p-2"
      >
        Skip to the content
      </a>
      <Sidebar />
      <main id="content" className="min-w-0 flex-1">
        {demo && (
          <p className="flex items-center justify-center gap-1.5 border-b bg-accent/10 px-4 py-1 text-xs">
            <FlaskConical size={12} className="shrink-0 text-accent" aria-hidden />
            Demo: all of this data is synthetic. None of it was measured.
          </p>
        )}
        <div className="mx-auto flex max-w-[1500px] flex-col gap-4 p-4 lg:px-7 lg:py-6">
          <Content>{children}</Content>
        </div>
      </main>
      <SignInAgain />
    </div>
  );
}
