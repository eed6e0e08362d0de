import { type Context, createContext, use } from "react";

/** A context without a default, and the hook that reads it. */
export function requiredContext<T>(name: string): [Context<T | null>, () => T] {
  const context = createContext<T | null>(null);
  function useRequired(): T {
    const value = use(context);
    if (value === null) throw new Error(`${name} is used outside its provider`);
    return value;
  }
  return [context, useRequired];
}
