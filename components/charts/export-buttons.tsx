import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

export function ExportButtons({ title, onPng, onCsv }: { title: string; onPng(): void; onCsv(): void }): ReactNode {
  return (
    <div className="-mr-1.5 flex text-xs">
      <Button look="quiet" aria-label={`Save ${title} as PNG`} onClick={onPng}>
        PNG
      </Button>
      <Button look="quiet" aria-label={`Save ${title} as CSV`} onClick={onCsv}>
        CSV
      </Button>
    </div>
  );
}
