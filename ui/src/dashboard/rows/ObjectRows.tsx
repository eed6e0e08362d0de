import { SearchX } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { dashboardApi } from "../../api/dashboard";
import type { ObjectFilter, ObjectRow } from "../../api/types";
import { usePacedQuery } from "../../api/usePacedQuery";
import { inBlocks } from "../../components/blocks";
import { Button } from "../../components/Button";
import { ExportMenu } from "../../components/ExportMenu";
import { SearchInput } from "../../components/Fields";
import { Grid } from "../../components/Grid";
import { Empty, Loading, ProblemNotice } from "../../components/Notices";
import { useAnnounce } from "../../components/Toasts";
import { useWidth } from "../../components/useWidth";
import { useDashboardView } from "../DashboardProvider";
import { ALL_OBJECTS } from "../filters";
import { describe } from "../measures";
import type { Answer } from "../useFigures";
import { FilterChips } from "./Chips";
import { objectColumns } from "./columns";
import { RowsHeader } from "./RowsHeader";

interface ObjectRowsProps {
  answer: Answer;
  filter: ObjectFilter;
  onClose: () => void;
}

const BLOCKS = inBlocks(60);

export function ObjectRows({ answer: { scope, figures }, filter, onClose }: ObjectRowsProps): ReactNode {
  const { openRows, leadTo } = useDashboardView();
  const announce = useAnnounce();
  const [frame, width] = useWidth();
  const [place, setPlace] = useState({ filter, active: 0, offset: 0 });
  if (place.filter !== filter) setPlace({ filter, active: 0, offset: 0 });
  const { offset } = place;
  const { data, problem, reload } = usePacedQuery(
    useCallback(
      async () => ({ filter, offset, page: await dashboardApi.rows(scope, filter, offset, BLOCKS.limit) }),
      [scope, filter, offset],
    ),
    Date.parse(figures.made_at),
  );
  const isBehind = data?.filter !== filter;
  const shown = isBehind && problem ? undefined : data;
  const total = shown?.page.matches.objects ?? 0;

  // The panel holds the focus until its rows have come.
  const hasRows = total > 0;
  useEffect(() => {
    if (document.activeElement?.matches(".rows-panel")) {
      document.activeElement.querySelector<HTMLElement>("[role=grid]")?.focus();
    }
  }, [hasRows]);

  function openObject(row: ObjectRow): void {
    if (row.is_in_inventory) return leadTo(row.connection, { place: "object", row });
    announce(Promise.resolve(`${row.name} has left the metastore, so the inventory has no page for it`));
  }
  const columns = objectColumns({
    width,
    isRollUp: scope.of !== "workspace",
    fate: shown?.filter.by.grants,
    fates: figures.grants,
  });
  return (
    <>
      <RowsHeader
        start={
          <SearchInput
            label="Find by name, location or target"
            value={filter.search}
            onChange={(search) => openRows({ ...filter, search })}
          />
        }
        chips={shown && <FilterChips filter={shown.filter} labels={shown.page.labels} />}
        tally={shown && describe(shown.page.matches)}
        tools={
          <ExportMenu
            noun="row"
            total={total}
            onExport={(format) => dashboardApi.export(scope, filter, format)}
          />
        }
        onClose={onClose}
      />
      {problem && <ProblemNotice title="The rows could not be read" problem={problem} onRetry={reload} />}
      <div className="browser" aria-busy={isBehind && !problem}>
        <div className="objects" ref={frame}>
          {!shown && !problem && <Loading>Finding the rows…</Loading>}
          {shown && !hasRows && (
            <Empty
              icon={SearchX}
              title="No objects match"
              action={<Button onPress={() => openRows(ALL_OBJECTS)}>Show all objects</Button>}
            >
              None fits this search and these filters.
            </Empty>
          )}
          {shown && hasRows && (
            <Grid
              label="Objects"
              rows={{ length: total, at: (index) => shown.page.rows[index - shown.offset] }}
              columns={columns}
              active={Math.min(place.active, total - 1)}
              scrollKey={filter}
              onActivate={(active) => setPlace((last) => ({ ...last, active }))}
              onView={(first) => setPlace((last) => ({ ...last, offset: BLOCKS.offsetAt(first) }))}
              onPress={openObject}
            />
          )}
        </div>
      </div>
    </>
  );
}
