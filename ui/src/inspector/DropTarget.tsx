import { ScanEye } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { type Drag, watchDrags } from "../api/drops";
import { Path } from "../components/Path";
import { useAnnounce } from "../components/Toasts";
import { useInspector } from "./InspectorProvider";

/** Covers the window while a folder is dragged over it. */
export function DropTarget(): ReactNode {
  const { inspect } = useInspector();
  const announce = useAnnounce();
  const [path, setPath] = useState<string | null>(null);
  const hear = useEffectEvent((drag: Drag) => {
    setPath(drag.phase === "over" ? drag.path : null);
    if (drag.phase === "dropped") inspect({ table: drag.path });
  });
  const report = useEffectEvent((watching: Promise<unknown>) => announce(watching.then(() => null)));
  useEffect(() => {
    const watching = watchDrags((drag) => hear(drag));
    report(watching);
    return () => {
      watching.then(
        (stop) => stop(),
        () => {},
      );
    };
  }, []);

  if (path === null) return null;
  return (
    <div className="drop-target" role="status">
      <div className="empty">
        <span className="tile">
          <ScanEye />
        </span>
        <h2>Drop to inspect this table</h2>
        <Path path={path} />
        <p className="muted">Only its metadata is read.</p>
      </div>
    </div>
  );
}
