import { type LucideIcon, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../api/types";
import type { Tone } from "../text/labels";
import { ToneIcon } from "./Badges";
import { Button } from "./Button";
import { CopyButton } from "./Copy";
import { Message } from "./Message";

interface NoticeProps {
  tone: Tone;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, actions, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === "failed" ? "alert" : "status"}>
      <ToneIcon tone={tone} />
      <div className="notice-text">
        <strong>{title}</strong>
        {children}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

interface ProblemNoticeProps {
  problem: Problem;
  /** What could not be done. The problem's message is the title without it. */
  title?: string;
  tone?: Tone;
  onRetry?: () => void;
  children?: ReactNode;
}

export function ProblemNotice({ problem, title, tone, onRetry, children }: ProblemNoticeProps): ReactNode {
  const details = [title, problem.message, problem.next_step, `Code: ${problem.code}`].filter(Boolean);
  const message = <Message text={problem.message} />;
  const actions = (
    <>
      {onRetry && (
        <Button icon={RefreshCw} onPress={onRetry}>
          Try again
        </Button>
      )}
      <CopyButton text={details.join("\n")} label="Copy details" />
    </>
  );
  return (
    <Notice tone={tone ?? "failed"} title={title ?? message} actions={actions}>
      {title && <p>{message}</p>}
      {problem.next_step && (
        <p className="muted">
          <Message text={problem.next_step} />
        </p>
      )}
      {children}
    </Notice>
  );
}

/** A problem inside a row, where a notice would be too much. */
export function ProblemLines({ problem }: { problem: Problem }): ReactNode {
  return (
    <p className="grow" role="alert">
      <Message text={problem.message} />
      <br />
      <span className="muted">
        <Message text={problem.next_step} />
      </span>
    </p>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="tile">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p className="muted">{children}</p>
      {action}
    </div>
  );
}

export function Loading({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="empty loading" role="status">
      <ToneIcon tone="running" />
      <p className="muted">{children}</p>
    </div>
  );
}
