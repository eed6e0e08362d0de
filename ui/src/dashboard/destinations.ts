/** Where the dashboard's buttons lead, and what each screen shows on arrival. */

import { dashboardApi } from "../api/dashboard";
import { inventoryApi } from "../api/inventory";
import type { ObjectFilter, ObjectRow, Place, RowPage } from "../api/types";
import { useAnnounce } from "../components/Toasts";
import { useConnections } from "../connections/ConnectionsProvider";
import { useHealth } from "../health/HealthProvider";
import { useInventoryView } from "../inventory/InventoryViewProvider";
import { EVERYTHING } from "../inventory/query";
import { ALL_MATCHES } from "../inventory/selection";
import { useSharedView } from "../shared/SharedViewProvider";
import { useNavigation } from "../shell/NavigationProvider";
import { useUpgrade } from "../upgrade/UpgradeProvider";
import { by } from "./filters";

/** A screen with the objects that it is opened for, or one object's page in the inventory. */
export type Destination =
  { place: Place; filter: ObjectFilter | null; isFailure?: boolean } | { place: "object"; row: ObjectRow };

export const PLACES: Record<Place, string> = {
  inventory: "Open inventory",
  mapping: "Open mapping",
  locations: "Open locations",
  upgrade: "Open upgrade",
  shared: "Open shared tables",
  history: "Open history",
  connections: "Open connections",
  health: "Open health",
};

/** More objects than this are not selected one by one: the wizard then checks them all. */
const MOST_SELECTED = 2000;

/** A cause is its kind, a colon and this. */
function codeOf(filter: ObjectFilter | null): string {
  return filter?.by.cause?.split(":")[1] ?? "";
}

/** Without the objects that only wait behind the cause. */
function ownCause(filter: ObjectFilter | null): ObjectFilter | null {
  return filter?.by.cause ? by("own_cause", filter.by.cause) : filter;
}

function isOnly(stage: string, filter: ObjectFilter | null): boolean {
  return filter?.stages.join() === stage && Object.keys(filter.by).length === 0;
}

/** Gives what opens a destination in the current connection. */
export function useArrival(): (destination: Destination) => void {
  const { current, show } = useConnections();
  const { goTo, showMapping, showHistory } = useNavigation();
  const inventory = useInventoryView();
  const upgrade = useUpgrade();
  const shared = useSharedView();
  const health = useHealth();
  const announce = useAnnounce();

  async function rowsOf(filter: ObjectFilter | null, limit: number): Promise<RowPage | null> {
    const scope = { of: "workspace", connection: current?.name ?? null } as const;
    return filter && dashboardApi.rows(scope, filter, 0, limit);
  }
  /** All of the filter's rows, or none if they are more. */
  async function rowsUpTo(limit: number, filter: ObjectFilter | null): Promise<ObjectRow[]> {
    const page = await rowsOf(filter, limit);
    return page?.rows.length === page?.matches.objects ? (page?.rows ?? []) : [];
  }

  async function openUpgrade(filter: ObjectFilter | null): Promise<void> {
    if (isOnly("unverified", filter)) return upgrade.show("verify");
    if (isOnly("pending", filter)) {
      upgrade.view.resetSelection();
      return upgrade.view.showOnly({ filters: { status: ["ready"] } });
    }
    const ids = new Set((await rowsUpTo(MOST_SELECTED, filter)).map(({ id }) => id));
    const selection = ids.size > 0 ? { allMatches: false, ids } : ALL_MATCHES;
    upgrade.startWith(EVERYTHING, selection, { sync_again: filter?.by.flag === "drifted" });
  }

  function openObject({ name, id }: ObjectRow): void {
    inventory.showOnly({ search: name });
    inventory.change({ openId: id });
  }

  /** The first object's panel opens too, since it holds the remedy. */
  async function openInventory(filter: ObjectFilter | null): Promise<void> {
    const [first] = (await rowsOf(ownCause(filter), 1))?.rows ?? [];
    if (!first) return inventory.showOnly({});
    const filters = { blocker: [codeOf(filter)] };
    // The inventory cannot filter by what only a plan or a run has found.
    const isListed =
      filter?.by.cause?.startsWith("blocked:") &&
      (await inventoryApi.page(first.connection, { ...EVERYTHING, filters }, 0, 0)).matches > 0;
    if (!isListed) return openObject(first);
    inventory.showOnly({ filters });
    inventory.change({ openId: first.id });
  }

  async function arrive(destination: Destination): Promise<void> {
    if (destination.place === "object") return openObject(destination.row);
    const { place, filter } = destination;
    switch (place) {
      case "inventory":
        return openInventory(filter);
      case "upgrade":
        return openUpgrade(filter);
      case "mapping": {
        const [only] = await rowsUpTo(1, ownCause(filter));
        return showMapping(only?.kind === "function" ? undefined : only?.name);
      }
      case "history": {
        if (destination.isFailure) return showHistory({ filter: { status: "failed" } });
        const wasRefused = filter?.by.cause?.startsWith("failed:");
        return showHistory({ filter: { outcome: wasRefused ? "refused" : "interrupted" } });
      }
      case "shared":
        return shared.showOnly(codeOf(filter) === "master" ? {} : { is_resolved: false });
      case "connections":
        if (current) show(current);
        return goTo(place);
      case "health":
        health.dismiss();
        return health.showOnly({ standing: "in_danger" });
      case "locations":
        return goTo(place);
    }
  }
  return (destination) => announce(arrive(destination).then(() => null));
}
