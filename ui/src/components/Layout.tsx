import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "./Button";

interface ScreenProps {
  title: string;
  tools?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, tools, children }: ScreenProps): ReactNode {
  return (
    <>
      <header className="screen-header">
        <h1>{title}</h1>
        {tools}
      </header>
      {children}
    </>
  );
}

/** A part of a screen that replaces another. It takes the focus that the other one dropped. */
export function Stage({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!element.current?.contains(document.activeElement)) element.current?.focus();
  }, []);
  return (
    <section className="stage" aria-label={label} tabIndex={-1} ref={element}>
      {children}
    </section>
  );
}

/** The bar of actions under a stage: the way back or a summary, then the way on. */
export function Footer({ start, children }: { start?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <footer className="footer">
      <div className="row grow">{start}</div>
      {children}
    </footer>
  );
}

/** Ends a dialog that has nothing left to ask. */
export function DoneFooter({ start, onDone }: { start?: ReactNode; onDone: () => void }): ReactNode {
  return (
    <Footer start={start}>
      <Button variant="primary" onPress={onDone}>
        Done
      </Button>
    </Footer>
  );
}

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="facts">{children}</dl>;
}

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export type Figure = [label: string, value: string];

export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  return (
    <dl className="figures">
      {figures.map(([label, value]) => (
        <Fact key={label} label={label}>
          {value}
        </Fact>
      ))}
    </dl>
  );
}
