import {
  ArrowRight,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { TableFormat } from "../api/types";
import { FORMATS, type Mark, type Tone } from "../text/labels";

const TONE_ICONS: Record<Tone, LucideIcon> = {
  done: CircleCheck,
  warning: TriangleAlert,
  failed: CircleX,
  running: LoaderCircle,
  waiting: CircleDashed,
  neutral: CircleMinus,
};

export function ToneIcon({ tone }: { tone: Tone }): ReactNode {
  const Icon = TONE_ICONS[tone];
  return <Icon className={`tone-${tone}${tone === "running" ? " spin" : ""}`} />;
}

/** A status is an icon plus a word, never a colour alone. */
export function StatusMark({ mark }: { mark: Mark }): ReactNode {
  return (
    <span className={`status tone-${mark.tone}`}>
      <ToneIcon tone={mark.tone} />
      {mark.label}
    </span>
  );
}

export function FormatBadge({ format }: { format: TableFormat }): ReactNode {
  return <span className={`badge ${format.toLowerCase()}`}>{FORMATS[format]}</span>;
}

interface Formats {
  source_format: TableFormat | null;
  destination_format: TableFormat | null;
}

export function Route({ of: { source_format: from, destination_format: to } }: { of: Formats }): ReactNode {
  return (
    <span className="route">
      {from && <FormatBadge format={from} />}
      {to && <ArrowRight role="img" aria-hidden={false} aria-label="to" />}
      {to && <FormatBadge format={to} />}
    </span>
  );
}
