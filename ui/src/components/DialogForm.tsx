import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../api/useAction";
import { Button } from "./Button";
import { Footer } from "./Layout";
import { ProblemNotice } from "./Notices";

interface DialogFormProps {
  submit?: string;
  icon?: LucideIcon;
  /** Absent while the form cannot be sent. */
  onSubmit: (() => unknown) | null;
  /** Called on Cancel, and once the form has been sent, unless `staysOpen`. */
  onClose: () => void;
  staysOpen?: boolean;
  isLoading?: boolean;
  /** A failure is about what was sent, so it is hidden once this differs. */
  draft?: unknown;
  /** The classes that lay the fields out. */
  layout?: string;
  children: ReactNode;
}

/** The body of a dialog that asks for something, with its buttons and its failure. */
export function DialogForm(props: DialogFormProps): ReactNode {
  const { submit = "Save", icon, onSubmit, onClose, staysOpen, isLoading, draft, layout = "stack" } = props;
  const { busy, problem, perform } = useAction();
  const [sent, setSent] = useState(draft);
  async function send(): Promise<void> {
    setSent(draft);
    await onSubmit?.();
    if (!staysOpen) onClose();
  }
  return (
    <form
      className="dialog-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (onSubmit) perform(send);
      }}
    >
      <div className={`dialog-body ${layout}`}>{props.children}</div>
      {problem && sent === draft && <ProblemNotice problem={problem} />}
      <Footer>
        <Button onPress={onClose}>Cancel</Button>
        <Button
          type="submit"
          variant="primary"
          icon={icon}
          isDisabled={!onSubmit}
          isPending={busy || isLoading}
        >
          {submit}
        </Button>
      </Footer>
    </form>
  );
}
