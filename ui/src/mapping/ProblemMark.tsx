import type { ReactNode } from "react";
import type { CellProblem } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { Message } from "../components/Message";

export function ProblemIcon({ isError }: { isError: boolean }): ReactNode {
  return (
    <span className="mapping-icon" role="img" aria-label={isError ? "Error" : "Warning"}>
      <ToneIcon tone={isError ? "failed" : "warning"} />
    </span>
  );
}

export function ProblemText({ problem }: { problem: CellProblem }): ReactNode {
  return (
    <span className="mapping-problem" title={problem.message}>
      <ProblemIcon isError={problem.is_error} />
      <Message text={problem.message} />
    </span>
  );
}
