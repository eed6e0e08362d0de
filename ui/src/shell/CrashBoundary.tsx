import { ScrollText } from "lucide-react";
import { Component, type ErrorInfo, type ReactNode, useState } from "react";
import { logFault } from "../api/lifecycle";
import { toProblem } from "../api/problem";
import type { Problem } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../components/Button";
import { Notice, ProblemNotice } from "../components/Notices";
import { exportLog } from "../lifecycle/exportLog";

interface State {
  problem: Problem | null;
}

/** Shows a fault in the interface instead of a blank window. */
export class CrashBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { problem: null };

  static getDerivedStateFromError(error: unknown): State {
    return { problem: toProblem(error) };
  }

  override componentDidCatch(error: unknown, { componentStack }: ErrorInfo): void {
    logFault(error, componentStack ?? "");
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
        <LogExport />
      </div>
    );
  }
}

/** The toasts went down with the view, so this shows its own result. */
function LogExport(): ReactNode {
  const { problem, perform } = useAction();
  const [result, setResult] = useState<string | null>(null);
  return (
    <>
      <div className="row">
        <Button icon={ScrollText} onPress={() => perform(() => exportLog().then(setResult))}>
          Export log…
        </Button>
        <span className="muted">It has the details of this fault, for a bug report.</span>
      </div>
      {problem ? <ProblemNotice problem={problem} /> : result && <Notice tone="done" title={result} />}
    </>
  );
}
