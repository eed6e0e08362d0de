import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import "./styles/index.css";

// A web view blocks things silently. This leaves a trace, which every journey checks.
addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
  document.documentElement.dataset.blocked = `${effectiveDirective} ${blockedURI}`;
});

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
