import { type ReactNode, useState } from "react";
import type { UpgradeSettings } from "../../api/types";
import { Checkbox, CommitInput, SearchInput } from "../../components/Fields";
import { Section, Table } from "../../components/Section";
import { useAnnounce } from "../../components/Toasts";
import { number } from "../../text/quantities";
import { useUpgrade } from "../UpgradeProvider";
import { usePlanning } from "../usePlanning";
import { ImportButton } from "./ImportButton";

const UNSEARCHED = 25;

interface GroupSectionProps {
  principals: string[];
  groups: UpgradeSettings["groups"];
  /** The source is a catalog server, which has no workspace, account or READ_METADATA. */
  onServer: boolean;
}

export function GroupSection({ principals, groups, onServer }: GroupSectionProps): ReactNode {
  const { edit } = usePlanning();
  const { options, setOptions } = useUpgrade();
  const announce = useAnnounce();
  const [search, setSearch] = useState("");
  const accounts = new Map(Object.entries(groups));
  const all = [...new Set([...principals, ...accounts.keys()])].sort();
  const set = (workspace: string, account: string | null): void =>
    announce(edit({ edit: "group", workspace, account }));

  const tools = (
    <>
      {all.length > UNSEARCHED && (
        <SearchInput label="Find a principal" value={search} onChange={setSearch} />
      )}
      <ImportButton list="groups" />
    </>
  );
  return (
    <Section
      title="Groups"
      tally={accounts.size > 0 && `${number(accounts.size)} mapped`}
      purpose={`Name the ${onServer ? "target's principal" : "account's group"} where it differs. Unless mapped, admins and users get no grants.`}
      tools={tools}
    >
      <Table
        headers={[
          ...(onServer ? ["In the source", "In the target"] : ["In the workspace", "In the account"]),
          "Grants",
        ]}
        rows={all.filter((name) => name.toLowerCase().includes(search.trim().toLowerCase()))}
        empty={search ? "No principal matches." : "The selection has no grants or owners."}
        cells={(name) => [
          <span className="clip" title={name}>
            {name}
          </span>,
          <CommitInput
            key={name}
            className="grow"
            aria-label={`Account name of ${name}`}
            placeholder={accounts.get(name) === "" ? "Nobody" : "Not mapped"}
            value={accounts.get(name) ?? ""}
            onChange={(account) => set(name, account || null)}
          />,
          <Checkbox
            aria-label={`Give ${name} no grants`}
            checked={accounts.get(name) === ""}
            onChange={(dropped) => set(name, dropped ? "" : null)}
          >
            Give none
          </Checkbox>,
        ]}
      />
      {!onServer && (
        <Checkbox
          checked={options.grant_browse}
          onChange={(grant_browse) => setOptions({ grant_browse })}
          hint="Unity Catalog has it for whole catalogs only, so this widens access."
        >
          Grant BROWSE to those who had READ_METADATA
        </Checkbox>
      )}
    </Section>
  );
}
