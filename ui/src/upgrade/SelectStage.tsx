import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { InventoryPage } from "../api/types";
import { Button } from "../components/Button";
import { Checkbox } from "../components/Fields";
import { Footer, Stage } from "../components/Layout";
import { Loading, ProblemNotice } from "../components/Notices";
import { isCatalog } from "../connections/catalogs";
import { useConnections } from "../connections/ConnectionsProvider";
import { TargetBar } from "../connections/UpgradeTarget";
import { InventoryViewContext } from "../inventory/InventoryViewProvider";
import { ObjectBrowser } from "../inventory/ObjectBrowser";
import { selectedCount } from "../inventory/selection";
import { SelectionButtons } from "../inventory/SelectionButtons";
import { useInventoryRows } from "../inventory/useInventoryRows";
import { useShortcut } from "../shell/shortcuts";
import { number } from "../text/quantities";
import { StatusBand, useUpgradeStatus } from "./StatusBand";
import { useUpgrade } from "./UpgradeProvider";

export function SelectStage({ connection }: { connection: string }): ReactNode {
  const { view } = useUpgrade();
  const { current } = useConnections();
  const status = useUpgradeStatus(connection);
  const inventory = useInventoryRows(connection, view.query);
  const { page, problem } = inventory;
  return (
    <Stage label="Select">
      {isCatalog(current) && <TargetBar connection={current} />}
      <StatusBand connection={connection} status={status} />
      {problem && (
        <ProblemNotice title="The inventory could not be read" problem={problem} onRetry={inventory.reload} />
      )}
      {page ? (
        <InventoryViewContext value={view}>
          <ObjectBrowser connection={connection} page={page} inventory={inventory}>
            {() => <SelectFooter page={page} />}
          </ObjectBrowser>
        </InventoryViewContext>
      ) : (
        !problem && <Loading>Reading the inventory…</Loading>
      )}
    </Stage>
  );
}

function SelectFooter({ page }: { page: InventoryPage }): ReactNode {
  const { view, request, options, setOptions, show } = useUpgrade();
  const { selection, change } = view;
  const selected = selectedCount(selection, page.matches);
  const hasSchema = [...selection.ids].some((id) => id.startsWith("schema:"));
  const check = (): void => void (selected > 0 && show("check"));
  useShortcut({ key: "Enter", command: true }, check);

  const summary = (
    <>
      <strong role="status">
        {request.selection ? `${number(selected)} selected` : "Everything is selected"}
      </strong>
      <SelectionButtons selection={selection} matches={page.matches} onChange={change} />
      {hasSchema && <small className="clip">A schema stands for all that it holds.</small>}
    </>
  );
  return (
    <Footer start={summary}>
      {request.selection && (
        <Checkbox
          checked={options.with_dependencies}
          onChange={(on) => setOptions({ with_dependencies: on })}
        >
          With all that their views need
        </Checkbox>
      )}
      <Button variant="primary" isDisabled={selected === 0} onPress={check}>
        Run the checks <ArrowRight />
      </Button>
    </Footer>
  );
}
