import type { ReactNode } from "react";
import type { ObjectDetail } from "../api/types";
import { Fact } from "../components/Layout";
import { GrantList } from "./Grants";

/** The children are the way to read the grants afresh. */
export function AccessFacts({ detail, children }: { detail: ObjectDetail; children: ReactNode }): ReactNode {
  const { object, inherited_grants: inherited } = detail;
  return (
    <>
      {object.owner && <Fact label="Owner">{object.owner}</Fact>}
      {object.kind !== "cluster" && (
        <Fact label="Grants">
          <GrantList grants={object.grants} why={object.why_no_grants} />
          {children}
        </Fact>
      )}
      {inherited.length > 0 && (
        <Fact label="Inherited">
          {inherited.map(({ from, grants }) => (
            <div key={from}>
              <h3 className="caption">From {from}</h3>
              <GrantList grants={grants} />
            </div>
          ))}
        </Fact>
      )}
    </>
  );
}
