import { nameOf } from "../../files/paths.ts";
import { memoize } from "../../value/memoize.ts";
import { type Chart, contentOf } from "../chart/chart.ts";
import { filesGlob } from "../chart/glob.ts";
import { toYaml } from "../functions/yaml-write.ts";
import { byteStringOf, decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { define } from "../template/function.ts";
import { checkListLength } from "../template/limits.ts";
import { ByteSlice, type GoMap, sortedKeys, typedList, typedMap } from "../template/value.ts";

const READ_BY_HELM = new Set(["Chart.yaml", "Chart.lock", "values.yaml", "values.schema.json"]);
const OF_API_V1 = new Set(["requirements.yaml", "requirements.lock"]);

function isPlainFile(path: string, apiVersion: string): boolean {
  if (path.startsWith("charts/")) return path.endsWith(".prov");
  if (OF_API_V1.has(path)) return apiVersion === "v1";
  return !path.startsWith("templates/") && !READ_BY_HELM.has(path);
}

/** Most files are never read, so their bytes become a string only on demand. */
class FileBytes extends ByteSlice {
  private content: string | undefined;

  constructor(private readonly file: Uint8Array) {
    super("");
  }

  override get bytes(): string {
    this.content ??= byteStringOf(contentOf(this.file));
    return this.content;
  }
}

/** `.Files`. No function can change it, so all renders share it. */
export const filesOf = memoize((files: Chart["files"], apiVersion: string): GoMap => {
  const plain = [...files].filter(([path]) => isPlainFile(path, apiVersion));
  return filesObject(new Map(plain.map(([path, bytes]) => [encodeUtf8(path), new FileBytes(bytes)])));
});

function filesObject(contents: ReadonlyMap<string, ByteSlice>): GoMap {
  const files = typedMap("engine.files", contents);
  const get = (path: string): string => contents.get(path)?.bytes ?? "";
  const byBaseName = (encode: (bytes: string) => string): string =>
    toYaml(new Map(sortedKeys(files).map((path) => [nameOf(path), encode(get(path))])));
  files.methods = {
    Get: define(["string"], get),
    GetBytes: define(["string"], (path) => new ByteSlice(get(path))),
    Glob: define(["string"], (pattern, context) => {
      context.spend(contents.size * pattern.length);
      // For a pattern that it cannot read, Helm gives all files.
      const matches = filesGlob(decodeUtf8(pattern)) ?? (() => true);
      return filesObject(new Map([...contents].filter(([path]) => matches(decodeUtf8(path)))));
    }),
    Lines: define(["string"], (path) => {
      if (!contents.has(path)) return typedList("[]string", []);
      if (get(path) === "") throw new Error("Helm cannot give the lines of an empty file");
      const lines = get(path).replace(/\n$/, "").split("\n");
      checkListLength(lines.length);
      return typedList("[]string", lines);
    }),
    AsConfig: define([], () => byBaseName((bytes) => bytes)),
    AsSecrets: define([], () => byBaseName(btoa)),
  };
  return files;
}
