import { type ReactNode, use } from "react";
import { Focusable, Tooltip, TooltipTrigger } from "react-aria-components";
import type { Term } from "../api/types";
import { Message } from "../components/Message";
import { GlossaryContext } from "./GlossaryProvider";

interface ExplainedProps {
  text: string;
  /** Text that the reader has just passed, whose terms are not marked again. */
  after?: string;
}

/** A message in which the first use of each term of the trade explains itself. */
export function Explained({ text, after = "" }: ExplainedProps): ReactNode {
  const find = use(GlossaryContext);
  if (!find) return <Message text={text} />;
  const seen = new Set<Term>();
  find(after, seen);
  const mark = (prose: string): ReactNode =>
    find(prose, seen).map(({ text: words, term }, index) =>
      term ? <TermMark key={index} words={words} term={term} /> : words,
    );
  return <Message text={text} prose={mark} />;
}

function TermMark({ words, term }: { words: string; term: Term }): ReactNode {
  return (
    <TooltipTrigger delay={250} closeDelay={100} shouldCloseOnPress={false}>
      <Focusable>
        <span className="term" role="button">
          {words}
        </span>
      </Focusable>
      <Tooltip className="tooltip" offset={6}>
        <strong>{term.spellings[0]}</strong>
        {term.explanation}
      </Tooltip>
    </TooltipTrigger>
  );
}

/** Paragraphs that read as one text, so that a term is marked in only the first that has it. */
export function explainedInTurn(texts: readonly string[], after = ""): ReactNode[] {
  return texts.map((text, index) => (
    <Explained key={index} text={text} after={[after, ...texts.slice(0, index)].join("\n")} />
  ));
}
