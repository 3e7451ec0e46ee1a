import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/theme.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { start } from "./app/start.ts";
import { followWorkspace, startWorker } from "./engine/client.ts";
import { notifyFailure } from "./state/notices.ts";
import { followTheme } from "./state/theme.ts";

startWorker();
followTheme();

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);

start()
  .catch((error) => notifyFailure("The page starts empty", error))
  .finally(followWorkspace);
