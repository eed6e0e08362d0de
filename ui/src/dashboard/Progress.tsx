import type { ReactNode } from "react";
import type { Dashboard } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { bytes, count, number } from "../text/quantities";
import { useDashboardView } from "./DashboardProvider";
import { ALL_OBJECTS, atStages, by, UPGRADED } from "./filters";
import { describe, figure, percent, size } from "./measures";
import { Line, Opener, StageBar } from "./parts";
import { STAGE_ORDER, StageMark, STAGES } from "./stages";

/** How far the upgrade has come. Its stages are also the legend of every other bar. */
export function Progress({ figures }: { figures: Dashboard }): ReactNode {
  const { measure } = useDashboardView();
  const { progress, drifted, lacking_access: lacking } = figures;
  const { total, upgraded } = progress;
  const done = atStages(UPGRADED);
  const byObjects = measure === "objects";
  const share = percent(upgraded[measure], total[measure]);
  return (
    <section className="card overall" aria-label="Progress of the upgrade">
      <div className="row">
        <Opener className="share" filter={done} label={`${share} upgraded`}>
          {share}
        </Opener>
        <div className="grow">
          <h2>
            <Opener filter={done}>{figure(upgraded, measure)}</Opener> of{" "}
            <Opener filter={ALL_OBJECTS}>{byObjects ? count(total.objects, "object") : size(total)}</Opener>{" "}
            upgraded
          </h2>
          <p className="muted clip">
            {(!byObjects || total.bytes > 0) && (
              <Opener filter={done}>
                {byObjects
                  ? `${bytes(upgraded.bytes)} of ${bytes(total.bytes)}`
                  : `${number(upgraded.objects)} of ${count(total.objects, "object")}`}
              </Opener>
            )}
            {total.unknown_sizes > 0 && (
              <Opener filter={by("flag", "unknown_size")}>
                {count(total.unknown_sizes, "table")} of unknown size
              </Opener>
            )}
          </p>
        </div>
        <div className="cautions">
          <Caution flag="drifted" objects={drifted} words="drifted" />
          <Caution flag="lacking" objects={lacking} words="with access missing" />
        </div>
      </div>
      <Line label="Stages">
        <StageBar name="All" tally={progress} filter={ALL_OBJECTS} />
      </Line>
      <div className="stages">
        {STAGE_ORDER.map((stage) => {
          const name = stage === "unverified" ? "Upgraded, not verified" : STAGES[stage].label;
          const [amount, part] = [
            figure(progress[stage], measure),
            percent(progress[stage][measure], total[measure]),
          ];
          return (
            <Opener
              key={stage}
              className={`fill-${stage}`}
              filter={atStages([stage])}
              label={`${name}: ${amount}, ${part}`}
              title={`${name}: ${describe(progress[stage])}`}
            >
              <StageMark stage={stage} /> <strong>{amount}</strong> <small>{part}</small>
            </Opener>
          );
        })}
      </div>
    </section>
  );
}

function Caution({ flag, objects, words }: { flag: string; objects: number; words: string }): ReactNode {
  if (objects === 0) return null;
  return (
    <Opener className="status tone-warning" filter={by("flag", flag)}>
      <ToneIcon tone="warning" />
      {number(objects)} {words}
    </Opener>
  );
}
