import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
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
