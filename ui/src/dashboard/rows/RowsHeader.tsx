import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../components/Button";

interface RowsHeaderProps {
  /** A title, or a search. */
  start: ReactNode;
  chips: ReactNode;
  tally: ReactNode;
  tools?: ReactNode;
  onClose: () => void;
}

export function RowsHeader({ start, chips, tally, tools, onClose }: RowsHeaderProps): ReactNode {
  return (
    <header className="toolbar">
      {start}
      <div className="row grow" role="group" aria-label="Filters">
        {chips}
      </div>
      <span className="muted" role="status">
        {tally}
      </span>
      {tools}
      <Button variant="quiet" icon={X} aria-label="Close the rows" onPress={onClose} />
    </header>
  );
}
