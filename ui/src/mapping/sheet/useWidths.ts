import { useEffect, useState } from "react";

const STORAGE_KEY = "mapping-widths";

type Widths = Record<string, number>;

/** The widths that the user gave to columns, which last across restarts. */
export function useWidths(): [Widths, (id: string, width: number) => void] {
  const [widths, setWidths] = useState(() => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") as Widths);
  useEffect(() => localStorage.setItem(STORAGE_KEY, JSON.stringify(widths)), [widths]);
  return [widths, (id, width) => setWidths((last) => (last[id] === width ? last : { ...last, [id]: width }))];
}
