import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/**
 * Runs a CommonJS bundle with the bytecode that the build saved beside each chunk, which spares V8 the compiling.
 * Returns a function that saves the current bytecode.
 */
export function runBundle(entry: string): () => void {
  const requireBuiltIn = createRequire(entry);
  const chunks = new Map<string, { script: Script; exports: object }>();

  function load(path: string): object {
    let chunk = chunks.get(path);
    if (!chunk) {
      chunk = { script: compileChunk(path), exports: {} };
      chunks.set(path, chunk);
      chunk.script.runInThisContext()(chunk.exports, requireInChunk, path);
    }
    return chunk.exports;
  }

  function requireInChunk(id: string): unknown {
    return id.startsWith("./") ? load(join(dirname(entry), id)) : requireBuiltIn(id);
  }

  load(entry);
  return () => {
    for (const [path, { script }] of chunks) writeFileSync(cacheOf(path), script.createCachedData());
  };
}

/** V8 rejects bytecode from another version or other flags, and then compiles as usual. */
export function compileChunk(path: string): Script {
  return new Script(`(function (exports, require, __filename) {${readFileSync(path, "utf8")}\n})`, {
    filename: path,
    cachedData: existsSync(cacheOf(path)) ? readFileSync(cacheOf(path)) : undefined,
  });
}

function cacheOf(path: string): string {
  return `${path}.cache`;
}
