import { shortcutLabel } from "../shell/shortcuts";

const IS_MAC = navigator.userAgent.includes("Mac");

/** Whether Ctrl is held, or Cmd on macOS. AltGr arrives as Ctrl with Alt on Windows, and types a letter. */
export function holdsCommand(event: Pick<KeyboardEvent, "ctrlKey" | "metaKey" | "altKey">): boolean {
  return (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey;
}

export function withCommand(key: string): string {
  return shortcutLabel({ key, command: true });
}
