import { Fragment, type ReactNode, useMemo, useState } from "react";
import { Toolbar, VisuallyHidden } from "react-aria-components";
import type { TrackingLayer, TrackingNode } from "../../api/types";
import { Path } from "../../components/Path";
import { useWidth } from "../../components/useWidth";
import { Explained, explainedInTurn } from "../../glossary/Explained";
import { number } from "../../text/quantities";
import { COLUMN_GAP, drawTracking, lineage, NODE_HEIGHT } from "./trackingLayout";

function stateOf({ is_missing, is_used }: TrackingNode): "missing" | "used" | "unused" {
  return is_missing ? "missing" : is_used ? "used" : "unused";
}

const STATES = { used: "Read for this version", unused: "Not read", missing: "Missing" };

/** How a reader finds the table's files, drawn from its real metadata. */
export function TrackingTab({ layers }: { layers: TrackingLayer[] }): ReactNode {
  const [frame, room] = useWidth();
  const { columnWidth, width, height, columns, links } = useMemo(
    () => drawTracking(layers, room),
    [layers, room],
  );
  const [hovered, setHovered] = useState<string | null>(null);
  const [pinned, setPinned] = useState<string | null>(null);
  const nodes = layers.flatMap((layer) => layer.nodes);
  const explanations = explainedInTurn(
    layers.map(({ explanation }) => explanation),
    layers.map(({ title }) => title).join("\n"),
  );
  const traced = nodes.find(({ id }) => id === (hovered ?? pinned));
  const lit = traced && lineage(traced.id, links);
  const light = (...some: TrackingNode[]): string | undefined =>
    lit && (some.every(({ id }) => lit.has(id)) ? "on" : "off");

  return (
    <>
      <div className="tracking">
        <div ref={frame}>
          <div className="layer-heads" style={{ gridAutoColumns: columnWidth, columnGap: COLUMN_GAP }}>
            {layers.map(({ title }, index) => (
              <Fragment key={index}>
                <h3>
                  <span className="position">{index + 1}</span>
                  <Explained text={title} />
                </h3>
                <p className="remedy">{explanations[index]}</p>
              </Fragment>
            ))}
          </div>
          <Toolbar className="drawing" aria-label="Files that track the table" style={{ width, height }}>
            <svg style={{ width, height }} aria-hidden>
              {links.map(({ from, to, curve }, index) => (
                <path
                  key={index}
                  d={curve}
                  data-used={from.is_used && to.is_used}
                  data-light={light(from, to)}
                />
              ))}
            </svg>
            {columns.map(({ left, end, nodes: placed }, index) => (
              <Fragment key={index}>
                {placed.map(({ node, top }) => (
                  <button
                    key={node.id}
                    className={`tracked ${stateOf(node)}`}
                    style={{ left, top, width: columnWidth, height: NODE_HEIGHT }}
                    data-light={light(node)}
                    aria-pressed={node.id === pinned}
                    onClick={() => setPinned(node.id === pinned ? null : node.id)}
                    onPointerEnter={() => setHovered(node.id)}
                    onPointerLeave={() => setHovered(null)}
                  >
                    <VisuallyHidden elementType="span">{layers[index]?.title}: </VisuallyHidden>
                    <Path path={node.label} />
                    <small className="clip">
                      {node.is_missing ? `Missing · ${node.detail}` : node.detail}
                    </small>
                    <VisuallyHidden elementType="span">. {STATES[stateOf(node)]}</VisuallyHidden>
                  </button>
                ))}
                <small className="undrawn" style={{ left, top: end, width: columnWidth }}>
                  {layers[index]?.more
                    ? `and ${number(layers[index].more)} more`
                    : placed.length === 0 && "None"}
                </small>
              </Fragment>
            ))}
          </Toolbar>
        </div>
      </div>
      <div className="caption footnote row tracking-key">
        {traced ? (
          <>
            <Path path={traced.id} />
            <span className="clip">{traced.detail}</span>
          </>
        ) : (
          <>
            {[...new Set(nodes.map(stateOf))]
              .sort()
              .reverse()
              .map((state) => (
                <span key={state} className="row">
                  <span className={`tracked ${state}`} />
                  {STATES[state]}
                </span>
              ))}
            {links.length > 0 && <span className="grow">Point at a file to trace its links.</span>}
          </>
        )}
      </div>
    </>
  );
}
