import type { ReactNode } from "react";
import type { UpgradeReview } from "../../api/types";
import { Capped } from "../../components/Capped";
import { Checks } from "../../components/Checks";
import { Checkbox, CommitInput, Field } from "../../components/Fields";
import { Section } from "../../components/Section";
import { withoutOptions } from "../../text/labels";
import { number } from "../../text/quantities";
import { CredentialSelect } from "../Fixes";
import { RemedyLink } from "../RemedyLink";
import { useUpgrade } from "../UpgradeProvider";

/** A catalog server has neither, so that they pass says nothing. */
const OF_DATABRICKS = ["External locations", "Cluster"];

/** An answer that was given stays in view, so that it can be taken back. */
export function Prerequisites({ review, onServer }: { review: UpgradeReview; onServer: boolean }): ReactNode {
  const { options, setOptions } = useUpgrade();
  const failed = review.checks.filter(({ state }) => state === "failed").map(({ name }) => name);
  const telling = review.checks.filter(
    ({ name, state }) => !onServer || state !== "passed" || !OF_DATABRICKS.includes(name),
  );
  const checks = telling.map((check) => ({
    ...check,
    remedy: check.remedy && withoutOptions(check.remedy),
  }));
  const controls = {
    "Catalogs and schemas": (review.needs_managed_location || options.managed_location !== null) && (
      <Field label="Managed location" hint="Each new catalog or schema gets a folder of its name there.">
        <CommitInput
          className="mono"
          placeholder="Type a storage URL, then press Enter"
          value={options.managed_location ?? ""}
          onChange={(url) => setOptions({ managed_location: url || null })}
        />
      </Field>
    ),
    "External locations": (review.missing_locations.length > 0 || options.storage_credential !== null) && (
      <MissingLocations review={review} />
    ),
    Privileges: (failed.includes("Privileges") || options.skip_privilege_check) && (
      <Checkbox
        checked={options.skip_privilege_check}
        onChange={(skip) => setOptions({ skip_privilege_check: skip })}
        hint="For privileges that you hold by a way that the check cannot see."
      >
        Go on without this check
      </Checkbox>
    ),
    Cluster: failed.includes("Cluster") && <RemedyLink cause="cluster" />,
  };
  return (
    <Section
      title="Checks"
      tally={failed.length > 0 && `${number(failed.length)} failed`}
      purpose="A check that fails holds back only the objects that need it."
    >
      <Checks label="Checks" checks={checks} controls={controls} />
    </Section>
  );
}

function MissingLocations({ review }: { review: UpgradeReview }): ReactNode {
  return (
    <div className="missing-locations">
      <Capped items={review.missing_locations} limit={4}>
        {(shown) => (
          <ul className="pairs">
            {shown.map(({ name, url }) => (
              <li key={name}>
                <code>{url}</code>
                <small>{name}</small>
              </li>
            ))}
          </ul>
        )}
      </Capped>
      <div className="row">
        <CredentialSelect label="Storage credential" />
        {review.storage_credentials.length === 0 && (
          <span className="muted">There is no storage credential to create them with.</span>
        )}
        <RemedyLink cause="no_external_location" />
      </div>
    </div>
  );
}
