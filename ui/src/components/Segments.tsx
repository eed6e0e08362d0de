import type { ReactNode } from "react";
import { number } from "../text/quantities";

export type Segment<T> = readonly [value: T, label: string, count?: number];

interface SegmentsProps<T> {
  label: string;
  segments: readonly Segment<T>[];
  value: T;
  onChange: (value: T) => void;
}

export function Segments<T>({ label, segments, value, onChange }: SegmentsProps<T>): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {segments.map(([segment, text, count]) => (
        <button key={text} aria-pressed={segment === value} onClick={() => onChange(segment)}>
          {text} {count !== undefined && <small>{number(count)}</small>}
        </button>
      ))}
    </div>
  );
}
