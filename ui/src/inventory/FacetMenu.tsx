import { ChevronDown } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Button as AriaButton, DialogTrigger, Popover } from "react-aria-components";
import type { FacetCounts, FacetValue } from "../api/types";
import { Checkbox, TextInput } from "../components/Fields";
import { type Column, Grid } from "../components/Grid";
import { number } from "../text/quantities";

interface FacetMenuProps {
  counts: FacetCounts;
  chosen: string[];
  onChange: (values: string[]) => void;
}

/** A longer list scrolls, and can be searched. */
const ROWS_IN_VIEW = 12;
const ROW_HEIGHT = 28;

export function FacetMenu(props: FacetMenuProps): ReactNode {
  const { counts, chosen } = props;
  const only = chosen.length === 1 && counts.values.find(({ value }) => value === chosen[0]);
  return (
    <DialogTrigger>
      <AriaButton
        className={chosen.length > 0 ? "chip chosen" : "chip"}
        isDisabled={counts.values.length === 0 && chosen.length === 0}
      >
        <span className="clip">
          {counts.label}
          {chosen.length > 0 && `: ${only ? only.label : `${number(chosen.length)} chosen`}`}
        </span>
        <ChevronDown />
      </AriaButton>
      <Popover className="popover" offset={4} placement="bottom start" aria-label={counts.label}>
        <div className="dialog facet">
          <FacetValues {...props} />
        </div>
      </Popover>
    </DialogTrigger>
  );
}

function FacetValues({ counts: { label, values }, chosen, onChange }: FacetMenuProps): ReactNode {
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const [searchable] = useState(values.length > ROWS_IN_VIEW);
  const list = useRef<HTMLDivElement>(null);
  const focusList = (): void => list.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
  useEffect(() => {
    if (!searchable) focusList();
  }, [searchable]);

  const wanted = search.trim().toLowerCase();
  const shown = values.filter((value) => value.label.toLowerCase().includes(wanted));
  const isChosen = ({ value }: FacetValue): boolean => chosen.includes(value);
  function toggle(row: FacetValue): void {
    onChange(isChosen(row) ? chosen.filter((value) => value !== row.value) : [...chosen, row.value]);
  }
  function onSearchKey({ key }: KeyboardEvent): void {
    if (key === "ArrowDown") focusList();
    if (key === "Enter" && shown[0]) toggle(shown[0]);
  }

  const column: Column<FacetValue> = {
    header: label,
    width: "minmax(0, 1fr)",
    cell: (row) => (
      <>
        <Checkbox aria-label={row.label} tabIndex={-1} checked={isChosen(row)} onChange={() => toggle(row)} />
        <span className="grow clip" title={row.label}>
          {row.label}
        </span>
        <small>{number(row.count)}</small>
      </>
    ),
  };
  return (
    <>
      {searchable && (
        <TextInput
          autoFocus
          aria-label="Find a value"
          placeholder={`Find among ${number(values.length)}`}
          value={search}
          onChange={(text) => {
            setSearch(text);
            setActive(0);
          }}
          onKeyDown={onSearchKey}
        />
      )}
      {shown.length === 0 && <p className="muted">No value matches.</p>}
      <div
        className="values"
        ref={list}
        style={{ height: Math.min(shown.length, ROWS_IN_VIEW) * ROW_HEIGHT }}
      >
        <Grid
          label={label}
          headless
          rowHeight={ROW_HEIGHT}
          rows={shown}
          columns={[column]}
          active={Math.min(active, shown.length - 1)}
          scrollKey={search}
          onActivate={setActive}
          onPress={toggle}
          isSelected={isChosen}
        />
      </div>
      {chosen.length > 0 && (
        <button className="link" onClick={() => onChange([])}>
          Clear this filter
        </button>
      )}
    </>
  );
}
