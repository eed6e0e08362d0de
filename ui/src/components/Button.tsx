import { LoaderCircle, type LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from "react-aria-components";

interface ButtonProps extends Omit<AriaButtonProps, "children" | "className"> {
  variant?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  children?: ReactNode;
}

export function Button({ variant = "plain", icon: Icon, children, ...props }: ButtonProps): ReactNode {
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const button = element.current;
    // React Aria announces a pending button by its id, which would name nothing once the button has gone.
    return () =>
      document
        .querySelectorAll(`[role=log] [aria-labelledby="${button?.id}"]`)
        .forEach((stale) => stale.remove());
  }, []);
  return (
    <AriaButton {...props} ref={element} className={`button ${variant}${children ? "" : " icon-only"}`}>
      {props.isPending ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </AriaButton>
  );
}
