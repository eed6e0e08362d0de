import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { BlockerCause } from "../api/types";
import { Button } from "../components/Button";
import { useConnections } from "../connections/ConnectionsProvider";
import { useSharedView } from "../shared/SharedViewProvider";
import { useNavigation } from "../shell/NavigationProvider";

const LABELS = {
  locations: "Open locations",
  mapping: "Open the mapping",
  connections: "Open the connection",
  history: "Resume in History",
  shared: "Open shared tables",
};

/** The screen on which a blocker is lifted, for those that Lakeshift can help with. */
const REMEDY_SCREENS: Partial<Record<BlockerCause, keyof typeof LABELS>> = {
  unknown_mount: "locations",
  no_external_location: "locations",
  shared_location: "mapping",
  mapping: "mapping",
  dataset: "mapping",
  jdbc: "mapping",
  partitions: "mapping",
  target_taken: "mapping",
  duplicate: "shared",
  master: "shared",
  cluster: "connections",
  unfinished: "history",
};

interface RemedyLinkProps {
  cause: BlockerCause;
  /** The mapping, or the list of shared tables, opens with a search for it. */
  nameInMapping?: string;
}

export function RemedyLink({ cause, nameInMapping }: RemedyLinkProps): ReactNode {
  const { goTo, showMapping, showHistory } = useNavigation();
  const { current, show } = useConnections();
  const shared = useSharedView();
  const screen = REMEDY_SCREENS[cause];
  if (!screen) return null;
  const openers = {
    locations: () => goTo("locations"),
    mapping: () => showMapping(nameInMapping),
    shared: () => shared.showOnly({ search: nameInMapping ?? "", connection: current?.name ?? null }),
    history: () => showHistory({ filter: { outcome: "interrupted" } }),
    connections: () => {
      if (current) show(current);
      goTo("connections");
    },
  };
  return (
    <Button onPress={openers[screen]}>
      {LABELS[screen]} <ArrowRight />
    </Button>
  );
}
