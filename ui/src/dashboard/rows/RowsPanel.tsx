import { ChevronUp, Table2 } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { count } from "../../text/quantities";
import { useDashboardView } from "../DashboardProvider";
import { ALL_OBJECTS } from "../filters";
import type { Answer } from "../useFigures";
import { ConversionRows } from "./ConversionRows";
import { HealthRows } from "./HealthRows";
import { ObjectRows } from "./ObjectRows";

/** The rows behind the figure that was pressed, under the cards. Closed, it is the way to all objects. */
export function RowsPanel({ answer }: { answer: Answer }): ReactNode {
  const { opened, open, openRows } = useDashboardView();
  const panel = useRef<HTMLElement>(null);
  const source = useRef<HTMLElement>(null);

  // The focus goes into the panel, and from there back to the figure.
  useEffect(() => {
    const focused = document.activeElement;
    if (!opened || panel.current?.contains(focused)) return;
    if (focused instanceof HTMLElement && focused.closest(".board")) {
      source.current = focused;
      focused.scrollIntoView?.({ block: "nearest" });
    }
    (panel.current?.querySelector<HTMLElement>("[role=grid]") ?? panel.current)?.focus();
  }, [opened]);
  function close(): void {
    open(null);
    source.current?.focus({ preventScroll: true });
  }

  const { objects } = answer.figures.progress.total;
  if (!opened) {
    if (objects === 0) return null;
    return (
      <button className="rows-handle" onClick={() => openRows(ALL_OBJECTS)}>
        <Table2 />
        <strong>Object table</strong>{" "}
        <span className="grow muted">
          {count(objects, "object")}. Any number or bar above opens its rows here.
        </span>
        <ChevronUp />
      </button>
    );
  }
  return (
    <section
      className="rows-panel"
      aria-label="Rows"
      tabIndex={-1}
      ref={panel}
      onKeyDown={({ key, target }) => {
        // In a search that holds text, Escape clears it.
        if (key === "Escape" && !(target instanceof HTMLInputElement && target.value)) close();
      }}
    >
      {opened.of === "objects" && <ObjectRows answer={answer} filter={opened.filter} onClose={close} />}
      {opened.of === "conversions" && <ConversionRows answer={answer} kind={opened.kind} onClose={close} />}
      {opened.of === "health" && <HealthRows answer={answer} filter={opened.filter} onClose={close} />}
    </section>
  );
}
