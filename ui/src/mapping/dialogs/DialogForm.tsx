import type { ReactNode } from "react";
import { useAction } from "../../api/useAction";
import { Button } from "../../components/Button";
import { Footer } from "../../components/Layout";
import { ProblemNotice } from "../../components/Notices";

interface DialogFormProps {
  submit: string;
  /** Absent while the form cannot be sent. The dialog closes once it succeeds. */
  onSubmit: (() => Promise<unknown>) | null;
  onClose: () => void;
  children: ReactNode;
}

export function DialogForm({ submit, onSubmit, onClose, children }: DialogFormProps): ReactNode {
  const action = useAction();
  return (
    <form
      className="mapping-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (onSubmit) action.perform(() => onSubmit().then(onClose));
      }}
    >
      <div className="dialog-body stack">{children}</div>
      {action.problem && <ProblemNotice problem={action.problem} />}
      <Footer>
        <Button onPress={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" isDisabled={!onSubmit} isPending={action.busy}>
          {submit}
        </Button>
      </Footer>
    </form>
  );
}
