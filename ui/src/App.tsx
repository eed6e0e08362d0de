import type { ReactNode } from "react";
import { ToastProvider } from "./components/Toasts";
import { WizardProvider } from "./convert/WizardProvider";
import { FoldersProvider } from "./folders/FoldersProvider";
import { OperationsProvider } from "./operations/OperationsProvider";
import { CrashBoundary } from "./shell/CrashBoundary";
import { NavigationProvider } from "./shell/NavigationProvider";
import { Shell } from "./shell/Shell";
import { ThemeProvider } from "./shell/ThemeProvider";

export function App(): ReactNode {
  return (
    <ThemeProvider>
      <CrashBoundary>
        <ToastProvider>
          <NavigationProvider>
            <OperationsProvider>
              <FoldersProvider>
                <WizardProvider>
                  <Shell />
                </WizardProvider>
              </FoldersProvider>
            </OperationsProvider>
          </NavigationProvider>
        </ToastProvider>
      </CrashBoundary>
    </ThemeProvider>
  );
}
