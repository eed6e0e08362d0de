import { isTauri } from "@tauri-apps/api/core";
import { listen, TauriEvent } from "@tauri-apps/api/event";

export type Drag = { phase: "over" | "dropped"; path: string } | { phase: "left" };

/** Hears what is dragged from the desktop over the window, and gives the way to stop. Of several paths, the first counts. */
export async function watchDrags(hear: (drag: Drag) => void): Promise<() => void> {
  if (!isTauri()) return () => {};
  const watch = (event: TauriEvent, phase: "over" | "dropped"): Promise<() => void> =>
    listen<{ paths: string[] }>(event, ({ payload }) => {
      const [path] = payload.paths;
      hear(path ? { phase, path } : { phase: "left" });
    });
  const stops = await Promise.all([
    watch(TauriEvent.DRAG_ENTER, "over"),
    watch(TauriEvent.DRAG_DROP, "dropped"),
    listen(TauriEvent.DRAG_LEAVE, () => hear({ phase: "left" })),
  ]);
  return () => stops.forEach((stop) => stop());
}
