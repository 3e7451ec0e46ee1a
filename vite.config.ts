import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const POLICY = [
  "default-src 'self'",
  // Monaco writes its theme and its layout as inline styles, and draws its squiggles with data URLs.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "object-src 'none'",
  "frame-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** In the page itself, so that it holds on any host. The development server needs inline scripts, and goes without. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY }, injectTo: "head-prepend" },
  ],
};

/** React Aria brings its few phrases in over thirty languages. The page is in English. */
const englishOnly: Plugin = {
  name: "english-only",
  apply: "build",
  load: {
    filter: { id: /node_modules\/react-(aria|stately).*\/(?!en-US)[a-z]{2}-[A-Z]{2}\.m?js$/ },
    handler: () => "export default undefined",
  },
};

export default defineConfig({
  root: "web",
  publicDir: "../public",
  base: "./",
  plugins: [react(), contentSecurityPolicy, englishOnly],
  resolve: {
    // monaco-yaml's worker still imports Monaco by a path that Monaco no longer exports.
    alias: [{ find: /^monaco-editor\/esm\/vs\//, replacement: "monaco-editor/" }],
  },
  // The development server does not look into workers, and would reload the page on meeting their libraries.
  optimizeDeps: {
    entries: ["index.html", "worker/worker.ts"],
    include: ["monaco-editor/esm/vs/editor/editor.worker.js", "monaco-yaml > path-browserify"],
  },
  worker: { format: "es" },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The policy allows no inlined fonts.
    assetsInlineLimit: 0,
    // Monaco is one large chunk, which loads after the first preview.
    chunkSizeWarningLimit: 4_000,
    reportCompressedSize: false,
  },
});
