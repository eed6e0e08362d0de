import { ArrowRight, Workflow } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import type { Task } from "../../api/types";
import { StatusMark, ToneIcon } from "../../components/Badges";
import { Button } from "../../components/Button";
import { SearchInput } from "../../components/Fields";
import { Message } from "../../components/Message";
import { Empty } from "../../components/Notices";
import { TableLink } from "../../inspector/TableLinks";
import { taskTable } from "../../inspector/tableRefs";
import { needsAttention } from "../../operations/summaries";
import { number } from "../../text/quantities";
import { buildGraph, excerpt, type GraphNode, lineage } from "./graph";
import { draw, type Drawing, NODE_HEIGHT } from "./layout";

/** More cannot be read, and take long to lay out. */
const MOST_NODES = 120;

export function GraphPart({ tasks, onOpen }: { tasks: Task[]; onOpen: (id: string) => void }): ReactNode {
  const [search, setSearch] = useState("");
  const [chosenId, setChosenId] = useState<string | null>(null);
  const wanted = useDeferredValue(search.trim().toLowerCase());
  const nodes = useMemo(() => buildGraph(tasks), [tasks]);
  const { drawings, isCut } = useMemo(() => {
    const found = nodes.filter(({ name }) => name.toLowerCase().includes(wanted));
    const { islands, isCut } = excerpt(found, MOST_NODES);
    return { drawings: islands.map(draw), isCut };
  }, [nodes, wanted]);
  const chosen = drawings.flatMap(({ boxes }) => boxes).find(({ node }) => node.id === chosenId)?.node;
  const lit = useMemo(() => chosen && lineage(chosen), [chosen]);

  if (nodes.length === 0) {
    return (
      <Empty icon={Workflow} title="No dependencies">
        This plan has no view or function that uses another object.
      </Empty>
    );
  }
  return (
    <>
      <div className="toolbar">
        <SearchInput label="Find an object" value={search} onChange={setSearch} />
        <small className="grow" role="status">
          {isCut
            ? `The first ${MOST_NODES} of ${number(nodes.length)} objects, blocked ones first. Search for any other.`
            : "Each object follows those on its left. Choose one to trace it."}
        </small>
      </div>
      <div className="graph" role="group" aria-label="Dependency graph">
        {drawings.length === 0 && <p className="muted">No object in the graph matches.</p>}
        {drawings.map((drawing, index) => (
          <Island
            key={index}
            drawing={drawing}
            chosen={chosen}
            lit={lit}
            onChoose={(node) => setChosenId(node === chosen ? null : node.id)}
          />
        ))}
      </div>
      {chosen && <Chosen node={chosen} onOpen={onOpen} />}
    </>
  );
}

interface IslandProps {
  drawing: Drawing;
  chosen: GraphNode | undefined;
  lit: Set<GraphNode> | undefined;
  onChoose: (node: GraphNode) => void;
}

function Island({ drawing: { width, height, boxes, links }, chosen, lit, onChoose }: IslandProps): ReactNode {
  const light = (...nodes: GraphNode[]): string | undefined =>
    lit && (nodes.every((node) => lit.has(node)) ? "lit" : "dim");
  return (
    <div className="island" style={{ width, height }}>
      <svg aria-hidden>
        {links.map(({ from, to, path }, index) => (
          <path
            key={index}
            d={path}
            data-light={light(from, to)}
            className={needsAttention(from.mark) ? "held" : undefined}
          />
        ))}
      </svg>
      {boxes.map(({ node, ...box }) => (
        <button
          key={node.id}
          className={`node ${node.mark.tone}`}
          data-light={light(node)}
          style={{ ...box, height: NODE_HEIGHT }}
          title={`${node.name}: ${node.mark.label}`}
          aria-label={`${node.name}: ${node.mark.label}`}
          aria-pressed={node === chosen}
          onClick={() => onChoose(node)}
        >
          <ToneIcon tone={node.mark.tone} />
          <code className="clip">{node.name}</code>
        </button>
      ))}
    </div>
  );
}

function Chosen({
  node: { id, name, mark, task },
  onOpen,
}: {
  node: GraphNode;
  onOpen: (id: string) => void;
}): ReactNode {
  const problem = task && "problem" in task.verdict ? task.verdict.problem.message : null;
  return (
    <div className="whole-reason row" role="status">
      <TableLink table={task ? taskTable(task) : null} name={name} />
      <StatusMark mark={mark} />
      <span className="grow muted">{problem ? <Message text={problem} /> : task?.upgrade?.action}</span>
      {task && (
        <Button onPress={() => onOpen(id)}>
          Show its plan <ArrowRight />
        </Button>
      )}
    </div>
  );
}
