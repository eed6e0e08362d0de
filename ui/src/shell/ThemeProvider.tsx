import { type LucideIcon, Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { requiredContext } from "../components/context";

export type Theme = "system" | "light" | "dark";

export const THEMES: { theme: Theme; label: string; icon: LucideIcon }[] = [
  { theme: "system", label: "System theme", icon: Monitor },
  { theme: "light", label: "Light theme", icon: Sun },
  { theme: "dark", label: "Dark theme", icon: Moon },
];

const STORAGE_KEY = "theme";

const [ThemeContext, useTheme] = requiredContext<[Theme, (theme: Theme) => void]>("useTheme");
export { useTheme };

export function ThemeProvider({ children }: { children: ReactNode }): ReactNode {
  const [theme, setTheme] = useState<Theme>(
    () => THEMES.find((entry) => entry.theme === localStorage.getItem(STORAGE_KEY))?.theme ?? "system",
  );

  useLayoutEffect(() => {
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
    function apply(): void {
      document.documentElement.dataset.theme =
        theme !== "system" ? theme : systemIsDark.matches ? "dark" : "light";
    }
    apply();
    localStorage.setItem(STORAGE_KEY, theme);
    systemIsDark.addEventListener("change", apply);
    return () => systemIsDark.removeEventListener("change", apply);
  }, [theme]);

  return <ThemeContext value={[theme, setTheme]}>{children}</ThemeContext>;
}
