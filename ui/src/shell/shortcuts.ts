import { type RefObject, useEffect, useEffectEvent } from "react";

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

export function topDialog(): HTMLElement | undefined {
  return [...document.querySelectorAll<HTMLElement>("[role=dialog]")].at(-1);
}

type Owner = RefObject<HTMLElement | null>;

/** Hears keys pressed anywhere. The topmost dialog keeps the keyboard to itself, unless `owner` is in it. */
export function useKeys(onKey: (event: KeyboardEvent) => void, owner?: Owner): void {
  const listener = useEffectEvent((event: KeyboardEvent) => {
    const dialog = topDialog();
    if (!dialog || dialog.contains(owner?.current ?? null)) onKey(event);
  });
  useEffect(() => {
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
}

export function useShortcut(shortcut: Shortcut, action: () => void, owner?: Owner): void {
  useKeys((event) => {
    if (!matches(event, shortcut)) return;
    event.preventDefault();
    // The focused row or button must not also take Ctrl+Enter for a press.
    event.stopPropagation();
    action();
  }, owner);
}
