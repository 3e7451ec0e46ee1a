import * as z from "zod/mini";
import { INPUT_FIELDS, LEFT_OUT, packedFiles } from "#core/share/index.ts";
import type { FlatInputs } from "../common/flat-input.ts";

/** docs/page.md describes these records. Every later release must read them: add fields, never change one. */
const STORAGE_VERSION = 1;

export const KEY_PREFIX = "kubestamp.";
export const RULE_SET_PREFIX = `${KEY_PREFIX}rule-set.`;
export const TAB_KEY = `${KEY_PREFIX}tab`;
export const ENCRYPTED_KEY = `${KEY_PREFIX}encrypted`;
export const KEY_COOKIE = "kubestamp-key";

const { files, set: texts, release, namespace, firstInstall, deployer, serverSide } = INPUT_FIELDS;
const gitRefs = { branch: z.optional(z.string()), refs: z.optional(texts) };
const { kubeVersion, apiVersions, upgrade } = INPUT_FIELDS;
const name = z.catch(z.string().check(z.minLength(1)), "Rules");
const id = z.catch(z.nullable(z.string()), null);
const example = z.optional(z.string());

const repository = z.object({
  name: z.string(),
  path: z.string(),
  values: z.optional(texts),
  outside: z.optional(texts),
  skip: z.optional(texts),
  ignore: z.optional(texts),
  unreadLinks: z.optional(texts),
  git: z.optional(
    z.object({
      ...gitRefs,
      remotes: texts,
      ignored: texts,
      sources: z.optional(z.array(z.object({ ...gitRefs, address: z.string() }))),
    }),
  ),
  files: packedFiles,
  archives: packedFiles,
  pulled: packedFiles,
});

/** An input with its settings. The compiler asks for each field that a new type of input adds. */
const INPUT_RECORD_FIELDS = {
  ...INPUT_FIELDS,
  repository,
  againstRepository: z.extend(z.pick(repository, { name: true, git: true, unreadLinks: true, files: true }), {
    earlierPaths: z.optional(z.record(z.string(), z.string())),
  }),
  againstRef: z.string(),
  shownRelease: z.string(),
  againstFolder: INPUT_FIELDS.folder,
  againstKustomization: INPUT_FIELDS.kustomization,
  profile: z.string(),
  ownValues: files.def.element,
  unedited: files,
  isExample: z.boolean(),
  savesValues: z.boolean(),
  hasMerged: z.boolean(),
  exportOptions: z.partial(
    z.object({ repo: z.string(), scope: z.enum(["all", "rest"]), allowSpill: z.boolean(), moveCrds: z.boolean() }),
  ),
  leftOut: z.array(z.enum([...LEFT_OUT, "manifests", "edits"])),
  leftOutFrom: z.enum(["link", "storage"]),
} satisfies Record<keyof FlatInputs, unknown>;

export const inputRecord = z.partial(z.object(INPUT_RECORD_FIELDS));

/** `savedAt` is in milliseconds since 1970. */
export const ruleSetRecord = z.object({ name, rules: z.string(), savedAt: z.catch(z.number(), 0) });

/** Inputs that were replaced. What is harmless of each has an input record under its id. */
const snapshot = z.object({
  id: z.string(),
  label: z.string(),
  replacedAt: z.number(),
  ruleSet: z.optional(z.object({ id, name, rules: z.string(), example })),
});

/** What one tab shows. */
export const tabRecord = z.object({
  /** The id of the rule set on show, or null for rules that are not saved, such as an untouched example's. */
  ruleSet: id,
  name,
  /** The text, for when no rule set holds it. */
  rules: z.catch(z.string(), ""),
  /** The id of the example that the rules started from. */
  example,
  /** The id of the input's record, or null if there is none. */
  manifests: id,
  /** Whether the tab had an input that has no record. */
  withheld: z.optional(z.boolean()),
  /** Whether the input has changed since that record was written. */
  isBehind: z.optional(z.boolean()),
  snapshots: z.catch(z.array(snapshot), []),
  // These win over the input record's.
  ...z.partial(z.object({ release, namespace, firstInstall, deployer, serverSide, kubeVersion, apiVersions, upgrade }))
    .shape,
});

export const encryptedRecord = z.object({
  /** Both are in base64url. The key is encrypted with the cookie, and the content with the key. */
  key: z.string(),
  content: z.string(),
  /** Whether a later change did not fit. */
  isBehind: z.optional(z.boolean()),
  /** When the page was left, in milliseconds since 1970. */
  leftAt: z.optional(z.number()),
});

/** An input record whose large fields are stored apart. `parts` gives the id of each. */
const splitRecord = z.object({ fields: inputRecord, parts: z.record(z.string(), z.string()) });

export const encryptedContent = z.object({
  present: splitRecord,
  snapshots: z.array(z.extend(snapshot, { inputs: z.optional(splitRecord) })),
});

export type SavedRuleSet = z.infer<typeof ruleSetRecord>;
export type SavedTab = z.infer<typeof tabRecord>;
export type EncryptedRecord = z.infer<typeof encryptedRecord>;
export type SplitRecord = z.infer<typeof splitRecord>;

export function writeRecord(record: object): string {
  return JSON.stringify({ version: STORAGE_VERSION, ...record });
}

/** Undefined for a record that is missing, damaged or from a newer version, and where storage is blocked. */
export function readRecord<T>(schema: z.ZodMiniType<T>, read: () => string | null | undefined): T | undefined {
  try {
    const record = JSON.parse(read() ?? "null");
    return record.version === STORAGE_VERSION ? schema.parse(record) : undefined;
  } catch {
    return undefined;
  }
}
