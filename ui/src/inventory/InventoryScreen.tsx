import type { ReactNode } from "react";
import { Screen } from "../components/Layout";

export function InventoryScreen(): ReactNode {
  return <Screen title="Inventory">{null}</Screen>;
}
