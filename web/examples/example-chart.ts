import { packChart } from "#core/share/index.ts";

const TEXTS = import.meta.glob<string>("./chart/**", { query: "?raw", import: "default", eager: true });

export const EXAMPLE_CHART = packChart(
  "bookshop",
  Object.entries(TEXTS).map(([path, text]) => ({
    path: path.slice("./".length),
    bytes: new TextEncoder().encode(text),
  })),
);
