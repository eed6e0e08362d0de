/** What the metastore holds about an object. */

import type { ReactNode } from "react";
import type {
  ClusterDefinition,
  FunctionDefinition,
  HiveObject,
  ObjectDetail,
  ViewDefinition,
} from "../api/types";
import { Capped } from "../components/Capped";
import { Copyable } from "../components/Copy";
import { Fact } from "../components/Layout";
import { Statement } from "../components/Statement";
import { bytes, count } from "../text/quantities";
import { Unknown } from "./marks";

/** What the object stands on: its files, its SQL or its access mode. */
export function SourceFacts({ detail: { row, object } }: { detail: ObjectDetail }): ReactNode {
  return (
    <>
      {row.location && (
        <Fact label="Location">
          <Copyable text={row.location} what="the location" limit={200} />
          {row.storage_label && (
            <small>
              {row.storage_label}
              {row.is_managed && ", managed by Hive"}
            </small>
          )}
        </Fact>
      )}
      {row.url && row.url !== row.location && (
        <Fact label="Resolved URL">
          <Copyable text={row.url} what="the resolved URL" limit={200} />
        </Fact>
      )}
      {row.kind === "table" && (
        <Fact label="Size">
          {row.bytes === null ? <Unknown why={object.why_no_size} /> : bytes(row.bytes)}
        </Fact>
      )}
      {object.view && <ViewFacts view={object.view} />}
      {object.function && <FunctionFacts definition={object.function} />}
      {object.cluster && <ClusterFacts id={object.source.name} cluster={object.cluster} />}
    </>
  );
}

export function DefinitionFacts({ object }: { object: HiveObject }): ReactNode {
  const { kind, columns, partitioned_by: partitions, bucketing, serde, is_sketch: isSketch } = object;
  const [properties, options] = [Object.entries(object.properties), Object.entries(object.options)];
  return (
    <>
      {(kind === "table" || kind === "view") && (
        <Fact label="Columns">
          {columns ? <Pairs pairs={columns.map(({ name, data_type }) => [name, data_type])} /> : <Unknown />}
        </Fact>
      )}
      {partitions.length > 0 && <CodeFact label="Partitioned by" text={partitions.join(", ")} />}
      {bucketing && (
        <Fact label="Bucketing">
          <p>
            {count(bucketing.buckets, "bucket")} by <code>{bucketing.columns.join(", ")}</code>
            {bucketing.sorted_by.length > 0 && (
              <>
                , sorted by <code>{bucketing.sorted_by.join(", ")}</code>
              </>
            )}
          </p>
        </Fact>
      )}
      {serde && (
        <>
          <CodeFact label="SerDe" text={serde.library} />
          <CodeFact label="Input format" text={serde.input_format} />
          <CodeFact label="Output format" text={serde.output_format} />
        </>
      )}
      {(properties.length > 0 || isSketch) && (
        <Fact label="Properties">
          {isSketch && (
            <small>
              From a bulk listing, which can miss or misread some. Reading grants and size settles them.
            </small>
          )}
          {properties.length > 0 && <Pairs pairs={properties} />}
        </Fact>
      )}
      {options.length > 0 && (
        <Fact label="Options">
          <Pairs pairs={options} />
        </Fact>
      )}
    </>
  );
}

function ViewFacts({ view }: { view: ViewDefinition }): ReactNode {
  return (
    <>
      <Fact label="Query">
        <Statement label="the view's query" sql={view.text} />
      </Fact>
      <Fact label="Binds in">
        {view.binds_in ? <code>{view.binds_in}</code> : <Unknown />}
        <small>Names without a schema are looked up here.</small>
      </Fact>
    </>
  );
}

function FunctionFacts({ definition }: { definition: FunctionDefinition }): ReactNode {
  const { inputs, returns, returns_table, body, is_deterministic, data_access } = definition;
  if (definition.class) return <CodeFact label="Java class" text={definition.class} />;
  const traits = [
    is_deterministic !== null && (is_deterministic ? "DETERMINISTIC" : "NOT DETERMINISTIC"),
    data_access,
  ];
  return (
    <>
      <CodeFact label="Takes" text={inputs.join(", ")} />
      <CodeFact label="Returns" text={returns_table ? `TABLE (${returns.join(", ")})` : returns.join(", ")} />
      <CodeFact label="Traits" text={traits.filter(Boolean).join(", ")} />
      <Fact label="Body">{body ? <Statement label="the function's body" sql={body} /> : <Unknown />}</Fact>
    </>
  );
}

function ClusterFacts({ id, cluster }: { id: string; cluster: ClusterDefinition }): ReactNode {
  return (
    <>
      <Fact label="Cluster id">
        <Copyable text={id} what="the cluster's id" />
      </Fact>
      <Fact label="Access mode">
        <code>{cluster.mode}</code>
        {cluster.uses_passthrough && <small>It uses credential passthrough.</small>}
      </Fact>
      <CodeFact label="Runtime" text={cluster.runtime} />
    </>
  );
}

function CodeFact({ label, text }: { label: string; text: string | null }): ReactNode {
  return (
    text && (
      <Fact label={label}>
        <code>{text}</code>
      </Fact>
    )
  );
}

function Pairs({ pairs }: { pairs: [name: string, value: string][] }): ReactNode {
  return (
    <Capped items={pairs} limit={20}>
      {(shown) => (
        <ul className="pairs">
          {shown.map(([name, value], index) => (
            <li key={index}>
              {name ? <code>{name}</code> : <em>No name</em>} <code className="muted">{value}</code>
            </li>
          ))}
        </ul>
      )}
    </Capped>
  );
}
