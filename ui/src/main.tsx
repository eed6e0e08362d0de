import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { logFault } from "./api/lifecycle";
import { App } from "./App";
import "./styles/index.css";

// A web view blocks things silently. This leaves a trace, which every journey checks.
addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
  document.documentElement.dataset.blocked = `${effectiveDirective} ${blockedURI}`;
});

addEventListener("error", ({ error, message }) => logFault(error ?? message));
addEventListener("unhandledrejection", ({ reason }) => logFault(reason));

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
