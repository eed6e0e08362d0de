import { ArrowLeft, ArrowRight, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { StatusMark } from "../../components/Badges";
import { Button } from "../../components/Button";
import { Figures, Footer, Stage } from "../../components/Layout";
import { ProblemNotice } from "../../components/Notices";
import { useConnections } from "../../connections/ConnectionsProvider";
import { useShortcut } from "../../shell/shortcuts";
import { Cautions } from "../Cautions";
import { upgradeFigures } from "../figures";
import { PlanFrame } from "../PlanFrame";
import { useUpgrade } from "../UpgradeProvider";
import { usePlanning } from "../usePlanning";
import { BlockerSection } from "./BlockerSection";
import { Decisions } from "./Decisions";
import { GroupSection } from "./GroupSection";
import { Prerequisites } from "./Prerequisites";
import { StorageAccessSection } from "./StorageAccessSection";

export function CheckStage(): ReactNode {
  const { show } = useUpgrade();
  const { plan, settings } = usePlanning();
  const onServer = Boolean(useConnections().current?.catalog);
  const review = (): void => void (plan.data && show("review"));
  useShortcut({ key: "Enter", command: true }, review);

  const back = (
    <Button icon={ArrowLeft} onPress={() => show("select")}>
      Back
    </Button>
  );
  return (
    <Stage label="Check">
      <PlanFrame>
        {(shown) => (
          <>
            <div className="band totals row" aria-busy={plan.loading}>
              <Figures figures={upgradeFigures(shown.schemas)} />
              <span className="grow" />
              <span role="status">
                {plan.loading && <StatusMark mark={{ tone: "running", label: "Checking again" }} />}
              </span>
              <Button icon={RefreshCw} isDisabled={plan.loading} onPress={plan.reload}>
                Check again
              </Button>
            </div>
            <div className="sections" tabIndex={-1}>
              <Cautions of={shown} />
              <Prerequisites review={shown} onServer={onServer} />
              <BlockerSection tasks={shown.review.plan.tasks} />
              <Decisions tasks={shown.review.plan.tasks} />
              {settings.problem && <ProblemNotice problem={settings.problem} onRetry={settings.reload} />}
              {settings.data && (
                <>
                  <GroupSection
                    principals={shown.principals}
                    groups={settings.data.groups}
                    onServer={onServer}
                  />
                  {(!onServer || settings.data.storage_access.length > 0) && (
                    <StorageAccessSection
                      proposals={shown.proposals}
                      entries={settings.data.storage_access.length}
                    />
                  )}
                </>
              )}
            </div>
          </>
        )}
      </PlanFrame>
      <Footer start={back}>
        <Button variant="primary" isDisabled={!plan.data} onPress={review}>
          Review plan <ArrowRight />
        </Button>
      </Footer>
    </Stage>
  );
}
