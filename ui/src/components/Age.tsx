import { type ReactNode, useEffect, useState } from "react";
import { age, dateTime } from "../text/quantities";

export function Age({ of }: { of: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 20_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={of} title={dateTime(of)}>
      {age(of, now)}
    </time>
  );
}
