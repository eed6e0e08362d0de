/** Places a table's tracking layers as columns, from its entry point on the left to its data on the right. */

import type { TrackingLayer, TrackingNode } from "../../api/types";

export const NODE_HEIGHT = 46;
export const COLUMN_GAP = 44;
const ROW_PITCH = NODE_HEIGHT + 10;
const NARROWEST = 140;
const WIDEST = 340;

interface PlacedNode {
  node: TrackingNode;
  left: number;
  top: number;
}

interface Link {
  from: TrackingNode;
  to: TrackingNode;
  /** An SVG path. */
  curve: string;
}

export interface Drawing {
  columnWidth: number;
  width: number;
  height: number;
  /** By layer. `end` is where its nodes stop. */
  columns: { left: number; end: number; nodes: PlacedNode[] }[];
  links: Link[];
}

/** Goes on to the gap that begins at `x`, and crosses it from one height to another. */
function step(x: number, from: number, to: number): string {
  const middle = x + COLUMN_GAP / 2;
  return `H${x} C${middle} ${from} ${middle} ${to} ${x + COLUMN_GAP} ${to}`;
}

export function drawTracking(layers: readonly TrackingLayer[], room: number): Drawing {
  const gaps = COLUMN_GAP * (layers.length - 1);
  const columnWidth = Math.min(WIDEST, Math.max(NARROWEST, Math.floor((room - gaps) / layers.length)));
  const columns = layers.map(({ nodes }, index) => {
    const left = index * (columnWidth + COLUMN_GAP);
    const placed = nodes.map((node, row) => ({ node, left, top: row * ROW_PITCH }));
    return { left, end: nodes.length * ROW_PITCH, nodes: placed };
  });
  const byId = new Map(columns.flatMap(({ nodes }) => nodes.map((placed) => [placed.node.id, placed])));

  function link(from: PlacedNode, to: PlacedNode): Link {
    const [x1, y1] = [from.left + columnWidth, from.top + NODE_HEIGHT / 2];
    const [x2, y2] = [to.left, to.top + NODE_HEIGHT / 2];
    // A link that passes a layer runs between two of its nodes, so that it seems to touch neither.
    const lane = to.top + (NODE_HEIGHT + ROW_PITCH) / 2;
    const way =
      x2 - x1 > COLUMN_GAP ? `${step(x1, y1, lane)} ${step(x2 - COLUMN_GAP, lane, y2)}` : step(x1, y1, y2);
    return { from: from.node, to: to.node, curve: `M${x1} ${y1} ${way}` };
  }
  const links = [...byId.values()].flatMap((from) =>
    from.node.links.flatMap((id) => byId.get(id) ?? []).map((to) => link(from, to)),
  );
  const height = Math.max(0, ...columns.map(({ end }) => end)) + ROW_PITCH / 2;
  return { columnWidth, width: columnWidth * layers.length + gaps, height, columns, links };
}

/** A node, all that leads to it and all that it leads to. */
export function lineage(id: string, links: readonly Link[]): Set<string> {
  function follow(start: "from" | "to", end: "from" | "to"): Set<string> {
    const reached = new Set([id]);
    for (const known of reached) {
      for (const link of links) if (link[start].id === known) reached.add(link[end].id);
    }
    return reached;
  }
  return new Set([...follow("from", "to"), ...follow("to", "from")]);
}
