"use client";

import type { ReactNode } from "react";
import { Trouble } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  return <Trouble title="This was not found">There is no page at this address.</Trouble>;
}
