/** Copy, cut and paste. The service makes and reads the text, so a range may reach past the fetched rows. */

import { mappingApi } from "../api/mapping";
import { count } from "../text/quantities";
import { pasteText, perform, selectedRange } from "./actions";
import type { Editor } from "./Editor";
import { height } from "./selection";

/** Text on its way to the clipboard. A paste that overtakes it must not take the older text. */
let underWay: Promise<string> | null = null;

export function copy(editor: Editor): void {
  const range = selectedRange(editor);
  const text = editor.ask((handle) => mappingApi.copy(handle, range));
  underWay = text;
  // Only a key press or a click may write, so the write begins now and is promised its text.
  const blob = text.then((cells) => new Blob([cells], { type: "text/plain" }));
  const writing = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const cells = count(height(range) * (range.right - range.left + 1), "cell");
  editor.attempt(
    Promise.all([text, writing])
      .then(() => editor.update({ note: `Copied ${cells}` }))
      .finally(() => (underWay = underWay === text ? null : underWay)),
  );
}

export function cut(editor: Editor): void {
  copy(editor);
  perform(editor, "Cut", { do: "set", range: selectedRange(editor), text: "" });
}

export function paste(editor: Editor, clipboard: string): void {
  if (!underWay && clipboard === "") return editor.update({ note: "The clipboard holds no text" });
  editor.attempt(pasteText(editor, underWay ?? Promise.resolve(clipboard)));
}
