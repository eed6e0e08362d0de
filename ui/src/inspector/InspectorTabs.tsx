import { type ReactNode, useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { Inspection, InspectRequest } from "../api/types";
import { SEVERITIES } from "../health/standing";
import { number } from "../text/quantities";
import type { InspectorTab } from "./InspectorProvider";
import { FilesTab } from "./tabs/FilesTab";
import { HealthTab } from "./tabs/HealthTab";
import { MaintenanceTab } from "./tabs/MaintenanceTab";
import { OverviewTab } from "./tabs/OverviewTab";
import { RowsTab } from "./tabs/RowsTab";
import { SchemaTab } from "./tabs/SchemaTab";
import { TimelineTab } from "./tabs/TimelineTab";
import { TrackingTab } from "./tabs/TrackingTab";
import type { Reading } from "./useInspection";
import { useSample } from "./useSample";

interface InspectorTabsProps {
  request: InspectRequest;
  inspection: Inspection;
  reading: Reading;
  first: InspectorTab;
}

interface TabEntry {
  id: InspectorTab;
  label: string;
  tally?: ReactNode;
  content: ReactNode;
}

export function InspectorTabs({ request, inspection, reading, first }: InspectorTabsProps): ReactNode {
  const { state, health, timeline, tracking, maintenance } = inspection;
  const [wanted, setWanted] = useState(first);
  const sample = useSample(request, inspection);
  const [gravest] = health;

  const entries: (TabEntry | false)[] = [
    {
      id: "overview",
      label: "Overview",
      content: (
        <OverviewTab inspection={inspection} reading={reading} onShowHealth={() => setWanted("health")} />
      ),
    },
    {
      id: "health",
      label: "Health",
      tally: gravest && <small className={SEVERITIES[gravest.severity].tone}>{health.length}</small>,
      content: <HealthTab inspection={inspection} />,
    },
    { id: "schema", label: "Schema", content: <SchemaTab state={state} /> },
    { id: "rows", label: "Rows", content: <RowsTab inspection={inspection} sample={sample} /> },
    {
      id: "timeline",
      label: "Timeline",
      tally: timeline.length > 0 && <small>{number(timeline.length)}</small>,
      content: <TimelineTab inspection={inspection} reading={reading} />,
    },
    { id: "files", label: "Files", content: <FilesTab inspection={inspection} reading={reading} /> },
    tracking.length > 0 && {
      id: "tracking",
      label: "File tracking",
      content: <TrackingTab layers={tracking} />,
    },
    maintenance.length > 0 && {
      id: "maintenance",
      label: "Maintenance",
      content: <MaintenanceTab inspection={inspection} />,
    },
  ];
  const tabs = entries.filter((entry) => entry !== false);
  const shown = tabs.find(({ id }) => id === wanted) ?? tabs[0];

  return (
    <Tabs
      className="inspector-tabs"
      selectedKey={shown?.id}
      onSelectionChange={(id) => setWanted(id as InspectorTab)}
    >
      <TabList className="tab-list" aria-label="Parts of the table">
        {tabs.map(({ id, label, tally }) => (
          <Tab key={id} id={id} className="tab">
            {label} {tally}
          </Tab>
        ))}
      </TabList>
      {tabs.map(({ id, content }) => (
        <TabPanel key={id} id={id} className="tab-panel">
          {content}
        </TabPanel>
      ))}
    </Tabs>
  );
}
