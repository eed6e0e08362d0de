/** What a plan's views and functions use, and the parts of that which are worth drawing. */

import type { Task } from "../../api/types";
import { needsAttention, verdictMark } from "../../operations/summaries";
import type { Mark } from "../../text/labels";

export interface GraphNode {
  id: string;
  name: string;
  mark: Mark;
  /** Absent for what the plan does not work on. */
  task?: Task;
  uses: GraphNode[];
  usedBy: GraphNode[];
}

const UPGRADED: Mark = { label: "Upgraded already", tone: "neutral" };
const NOT_PLANNED: Mark = { label: "Not in this plan", tone: "waiting" };
const MISSING: Mark = { label: "Not in the inventory", tone: "failed" };

/** Only objects that use something or are used. Those that need attention come first. */
export function buildGraph(tasks: readonly Task[]): GraphNode[] {
  const planned = new Map(tasks.map((task) => [task.upgrade?.id, task]));
  const nodes = new Map<string, GraphNode>();
  function nodeOf(id: string, name: string, otherwise: Mark): GraphNode {
    const task = planned.get(id);
    const mark = task ? verdictMark(task) : otherwise;
    const node = nodes.get(id) ?? { id, name, mark, task, uses: [], usedBy: [] };
    nodes.set(id, node);
    return node;
  }
  for (const { name, upgrade } of tasks) {
    if (!upgrade) continue;
    for (const used of upgrade.uses) {
      const user = nodeOf(upgrade.id, name, NOT_PLANNED);
      const mark = used.is_upgraded ? UPGRADED : used.id === null ? MISSING : NOT_PLANNED;
      const node = nodeOf(used.id ?? `missing:${used.name}`, used.name, mark);
      user.uses.push(node);
      node.usedBy.push(user);
    }
  }
  const all = [...nodes.values()];
  return [
    ...all.filter(({ mark }) => needsAttention(mark)),
    ...all.filter(({ mark }) => !needsAttention(mark)),
  ];
}

/** The nearest first. A set visits what is added while it is walked, so neither depth nor a cycle matters. */
function reach(start: GraphNode, next: (node: GraphNode) => GraphNode[], limit = Infinity): Set<GraphNode> {
  const found = new Set([start]);
  for (const node of found) {
    for (const neighbour of next(node)) {
      if (found.size >= limit) return found;
      found.add(neighbour);
    }
  }
  return found;
}

/** A node with all that it needs and all that needs it. */
export function lineage(node: GraphNode, limit = Infinity): Set<GraphNode> {
  return new Set([...reach(node, ({ uses }) => uses, limit), ...reach(node, ({ usedBy }) => usedBy, limit)]);
}

interface Excerpt {
  /** Each is connected in itself, and to no other. */
  islands: GraphNode[][];
  isCut: boolean;
}

/** The lineage of these nodes in turn, up to `limit` nodes. */
export function excerpt(wanted: readonly GraphNode[], limit: number): Excerpt {
  const taken = new Set<GraphNode>();
  for (const node of wanted) {
    if (taken.size > limit) break;
    for (const relative of lineage(node, limit + 1)) taken.add(relative);
  }
  const left = new Set([...taken].slice(0, limit));
  const islands: GraphNode[][] = [];
  for (const node of left) {
    const island = [
      ...reach(node, ({ uses, usedBy }) => [...uses, ...usedBy].filter((near) => left.has(near))),
    ];
    for (const member of island) left.delete(member);
    islands.push(island);
  }
  return { islands, isCut: taken.size > limit };
}
