import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from "react-aria-components";

interface ButtonProps extends Omit<AriaButtonProps, "children" | "className"> {
  variant?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  children?: ReactNode;
}

export function Button({ variant = "plain", icon: Icon, children, ...props }: ButtonProps): ReactNode {
  return (
    <AriaButton {...props} className={`button ${variant}${children ? "" : " icon-only"}`}>
      {props.isPending ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </AriaButton>
  );
}
