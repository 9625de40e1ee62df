import type { ReactNode } from "react";
import { ReleaseTabs } from "@/components/release/release-tabs";

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <div className="-mt-2 mb-1">
        <ReleaseTabs />
      </div>
      {children}
    </>
  );
}
