import type { Term } from "../api/types";

interface Piece {
  text: string;
  term?: Term;
}

/** Cuts a text at the terms that are not in `seen`, and adds those to it. */
export type TermFinder = (text: string, seen: Set<Term>) => Piece[];

export function termFinder(terms: readonly Term[]): TermFinder {
  const bySpelling = new Map(
    terms.flatMap((term) => term.spellings.map((spelling) => [spelling.toLowerCase(), term] as const)),
  );
  // The longest first, so that "manifest list" is not taken for "manifest".
  const spellings = [...bySpelling.keys()]
    .sort((a, b) => b.length - a.length)
    .map((spelling) => spelling.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  // A word that is part of a path or of a dotted name is no term.
  const pattern = new RegExp(
    `(^|[^\\p{L}\\p{N}_./])(${spellings.join("|")})(s?)(?![\\p{L}\\p{N}_/]|\\.[\\p{L}\\p{N}])`,
    "giu",
  );

  return (text, seen) => {
    const pieces: Piece[] = [];
    let done = 0;
    for (const { 0: whole, 1: before = "", 2: spelling = "", index } of text.matchAll(pattern)) {
      const term = bySpelling.get(spelling.toLowerCase());
      if (!term || seen.has(term)) continue;
      seen.add(term);
      pieces.push({ text: text.slice(done, index) + before }, { text: whole.slice(before.length), term });
      done = index + whole.length;
    }
    return [...pieces, { text: text.slice(done) }].filter((piece) => piece.text !== "");
  };
}
