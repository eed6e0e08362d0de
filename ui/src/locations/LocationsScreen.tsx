import type { ReactNode } from "react";
import { Screen } from "../components/Layout";

export function LocationsScreen(): ReactNode {
  return <Screen title="Locations">{null}</Screen>;
}
