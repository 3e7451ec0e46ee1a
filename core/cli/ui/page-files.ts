import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { Refusal } from "../../src/limits.ts";
import { walkFolder } from "../folders.ts";

export interface PageFile {
  readonly path: string;
  readonly headers: Record<string, string>;
}

const CONTENT_TYPES = new Map([
  [".css", "text/css; charset=utf-8"],
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".json", "application/json"],
  [".md", "text/plain; charset=utf-8"],
  [".png", "image/png"],
  [".svg", "image/svg+xml"],
  [".ttf", "font/ttf"],
  [".woff2", "font/woff2"],
  [".yaml", "text/plain; charset=utf-8"],
]);

/** The built page's files by URL path. Requests are looked up here, so none can name a file outside the folder. */
export function listPage(folder: string): Map<string, PageFile> {
  if (!existsSync(join(folder, "index.html"))) {
    throw new Refusal(`The page is missing from ${folder}. In a checkout, run "npm run build".`);
  }
  const files = new Map<string, PageFile>();
  for (const entry of walkFolder(folder).filter(({ isFile }) => isFile)) {
    const path = join(folder, entry.path);
    const url = `/${entry.path}`;
    const headers = {
      "Content-Type": CONTENT_TYPES.get(extname(path)) ?? "application/octet-stream",
      // An asset's name holds a hash of its content.
      "Cache-Control": url.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
    };
    files.set(url, { path, headers });
    if (url === "/index.html") files.set("/", { path, headers });
  }
  return files;
}
