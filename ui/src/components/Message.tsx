import { Fragment, type ReactNode } from "react";

interface MessageProps {
  text: string;
  /** Draws what lies between the names. */
  prose?: (text: string) => ReactNode;
}

/** A message from the service, which puts names in backticks. They are shown as code, and all of it stays text. */
export function Message({ text, prose = (words) => words }: MessageProps): ReactNode {
  const parts = text.split("`");
  // A backtick without a partner belongs to a name, and then no pair can be trusted.
  if (parts.length % 2 === 0 || parts.slice(1, -1).includes("")) return text;
  return (
    <span>
      {parts.map((part, index) =>
        index % 2 ? <code key={index}>{part}</code> : <Fragment key={index}>{prose(part)}</Fragment>,
      )}
    </span>
  );
}
