import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/tools.mjs";
import { execute } from "../cli/run.ts";

const MANIFESTS = "public/examples/storefront.yaml";
const PROFILE = "public/profiles/storefront.json";
const RULES = "rules: [{ places: [object, pods, selectors], labels: { team: shop } }, { annotations: { owner: me } }]";
const COMMANDS = ["ui", "apply", "diff", "check", "values", "export", "learn", "link"];

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** Every key of a JSON value with its type, as in `findings[].object.kind: string`. Users' own keys are left out. */
function keysOf(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (value === null || value === undefined) return [];
  if (typeof value !== "object" || /\.(values?)$/.test(path)) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => keysOf(inner, `${path}.${key}`));
}

/** What other programs depend on: exported names, the keys of results, and the commands' flags. */
export async function surfaceOf(library, indexSource, command) {
  const printed = async (...args) => (await execute([...command, ...args], { cwd: ROOT, input: RULES })).stdout;
  const json = async (...args) => keysOf(JSON.parse(await printed(...args, MANIFESTS, "-r", "-")));
  const request = { files: [{ name: "in.yaml", text: read(MANIFESTS) }], rules: [RULES], namespace: "demo" };
  const profile = library.readProfile(read(PROFILE));
  const payload = { rules: RULES, manifests: "a: b", namespace: "demo", firstInstall: true, serverSide: true };
  const surface = {
    functions: Object.keys(library),
    types: [...indexSource.matchAll(/export (type )?\{([^}]*)\}/g)].flatMap(([, allTypes, names]) =>
      [...names.matchAll(allTypes ? /(\w+)(?=\s*(?:,|$))/g : /type (?:\w+ as )?(\w+)/g)].map(([, name]) => name),
    ),
    preview: keysOf(library.preview(request)),
    helmValues: keysOf(library.helmValues({ ...request, profile })),
    readProfile: keysOf(profile),
    decodeLink: keysOf(library.decodeLink(library.encodeLink(payload, "http://127.0.0.1/"))),
    "check --format json": await json("check", "--format", "json"),
    "check --format sarif": await json("check", "--format", "sarif"),
    "values --format json": await json("values", "--format", "json", "--profile", PROFILE),
  };
  for (const name of COMMANDS)
    surface[`${name} --help`] = (await printed(name, "--help")).match(/(?<=^ {2}(?:-\w, )?)-[\w-]+/gm);
  return Object.fromEntries(Object.entries(surface).map(([name, items]) => [name, [...new Set(items)].sort()]));
}
