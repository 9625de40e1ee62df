import Link from "next/link";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  return (
    <Empty title="There is no such page">
      <Link className="link" href="/">
        Go to the Overview
      </Link>
    </Empty>
  );
}
