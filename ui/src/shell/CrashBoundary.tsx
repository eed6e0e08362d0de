import { Component, type ReactNode } from "react";
import { toProblem } from "../api/problem";
import type { Problem } from "../api/types";
import { ProblemNotice } from "../components/Notices";

interface State {
  problem: Problem | null;
}

/** Shows a fault in the interface instead of a blank window. */
export class CrashBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { problem: null };

  static getDerivedStateFromError(error: unknown): State {
    return { problem: toProblem(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    if (!problem) return this.props.children;
    return (
      <div className="centered">
        <ProblemNotice
          title="This view stopped working. Any run carries on, and History will have its result."
          problem={problem}
          onRetry={() => this.setState({ problem: null })}
        />
      </div>
    );
  }
}
