/** The ways to select every match of a list: the box in its header, and Ctrl+A. */

import type { KeyboardEvent, ReactNode } from "react";
import { Checkbox } from "../components/Fields";
import { matches } from "../shell/shortcuts";
import { count } from "../text/quantities";
import { ALL_MATCHES, NOTHING, selectedCount, type Selection } from "./selection";

type OnChange = (change: { selection: Selection }) => void;

interface SelectAllProps {
  noun: string;
  total: number;
  selection: Selection;
  onChange: OnChange;
}

export function SelectAll({ noun, total, selection, onChange }: SelectAllProps): ReactNode {
  const selected = selectedCount(selection, total);
  return (
    <Checkbox
      aria-label={`Select all ${count(total, noun)}`}
      tabIndex={-1}
      checked={selected > 0 && ((selection.allMatches && selected === total) || "mixed")}
      onChange={(all) => onChange({ selection: all ? ALL_MATCHES : NOTHING })}
    />
  );
}

export function selectAllOnKey(onChange: OnChange): (event: KeyboardEvent) => void {
  return (event) => {
    if (!matches(event.nativeEvent, { key: "a", command: true })) return;
    event.preventDefault();
    onChange({ selection: ALL_MATCHES });
  };
}
