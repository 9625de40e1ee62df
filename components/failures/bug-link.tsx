import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { OutsideLink } from "@/components/ui/page";
import { send } from "@/lib/client/api";
import type { Failure } from "@/lib/domain/failures/failures";

/** A failure's bug, and the way to link, change or remove it. */
export function BugLink({ failure: { signature, bug } }: { failure: Failure }): ReactNode {
  return (
    <span className="-my-1 flex items-center gap-1">
      {bug && (
        <span className="max-w-32 truncate" title={bug}>
          <OutsideLink href={bug}>{bug.split("/").findLast(Boolean)}</OutsideLink>
        </span>
      )}
      <Action
        label={bug ? "Change" : "Link a bug"}
        title="Link this failure to its bug"
        look="quiet"
        icon={bug ? undefined : Link2}
        needs="review"
        submit="Save"
        onSubmit={(values) =>
          send("PATCH", "/failures/{signature}", { path: { signature }, body: { bug: values.bug ?? null } })
        }
      >
        <Field
          label="Bug link"
          name="bug"
          type="url"
          defaultValue={bug}
          hint={`It shows on every run that has this failure.${bug ? " Leave it blank to remove the link." : ""}`}
        />
      </Action>
    </span>
  );
}
