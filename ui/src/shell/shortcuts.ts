import { useEffect, useEffectEvent } from "react";

export interface Shortcut {
  key: string;
  /** With Ctrl, or Cmd on macOS. */
  command?: boolean;
}

const IS_MAC = navigator.userAgent.includes("Mac");

export function shortcutLabel({ key, command }: Shortcut): string {
  const name = key.length === 1 ? key.toUpperCase() : key;
  return command ? `${IS_MAC ? "⌘" : "Ctrl+"}${name}` : name;
}

export function matches(event: KeyboardEvent, { key, command = false }: Shortcut): boolean {
  const held = IS_MAC ? event.metaKey : event.ctrlKey;
  return (
    held === command && !event.altKey && !event.shiftKey && event.key.toLowerCase() === key.toLowerCase()
  );
}

/** Hears keys pressed anywhere, except in a dialog, which keeps the keyboard to itself. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const listener = useEffectEvent((event: KeyboardEvent) => {
    if (!document.querySelector("[role=dialog]")) onKey(event);
  });
  useEffect(() => {
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
}

export function useShortcut(shortcut: Shortcut, action: () => void): void {
  useKeys((event) => {
    if (!matches(event, shortcut)) return;
    event.preventDefault();
    action();
  });
}
