import { useSyncExternalStore } from "react";
import { requiredContext } from "../components/context";
import type { Editor, EditorState } from "./Editor";

const [EditorContext, useEditor] = requiredContext<Editor>("useEditor");
export { EditorContext, useEditor };

/** One part of the state, so that a key press draws only what it changed. */
export function useEditorState<K extends keyof EditorState>(key: K): EditorState[K] {
  const editor = useEditor();
  return useSyncExternalStore(editor.subscribe, () => editor.state[key]);
}
