import type { ReactNode } from "react";
import { ToastProvider } from "./components/Toasts";
import { WizardProvider } from "./convert/WizardProvider";
import { ConnectionsProvider } from "./connections/ConnectionsProvider";
import { CrawlProvider } from "./crawl/CrawlProvider";
import { DashboardProvider } from "./dashboard/DashboardProvider";
import { GlossaryProvider } from "./glossary/GlossaryProvider";
import { HealthProvider } from "./health/HealthProvider";
import { InspectorProvider } from "./inspector/InspectorProvider";
import { InventoryViewProvider } from "./inventory/InventoryViewProvider";
import { CloseDialog } from "./lifecycle/CloseDialog";
import { OperationsProvider } from "./operations/OperationsProvider";
import { SharedViewProvider } from "./shared/SharedViewProvider";
import { CrashBoundary } from "./shell/CrashBoundary";
import { NavigationProvider } from "./shell/NavigationProvider";
import { Shell } from "./shell/Shell";
import { ThemeProvider } from "./shell/ThemeProvider";
import { UpgradeProvider } from "./upgrade/UpgradeProvider";

export function App(): ReactNode {
  return (
    <ThemeProvider>
      <CrashBoundary>
        <ToastProvider>
          <NavigationProvider>
            <OperationsProvider>
              <ConnectionsProvider>
                <GlossaryProvider>
                  <InspectorProvider>
                    <HealthProvider>
                      <WizardProvider>
                        <CrawlProvider>
                          <InventoryViewProvider>
                            <UpgradeProvider>
                              <SharedViewProvider>
                                <DashboardProvider>
                                  <Shell />
                                </DashboardProvider>
                              </SharedViewProvider>
                            </UpgradeProvider>
                          </InventoryViewProvider>
                        </CrawlProvider>
                      </WizardProvider>
                    </HealthProvider>
                  </InspectorProvider>
                </GlossaryProvider>
              </ConnectionsProvider>
            </OperationsProvider>
          </NavigationProvider>
        </ToastProvider>
      </CrashBoundary>
      <CloseDialog />
    </ThemeProvider>
  );
}
