import { readManifests } from "#core/manifest/read.ts";
import { holdsSecrets } from "#core/manifest/secrets.ts";
import type { Run } from "#core/run.ts";
import { encodeLink } from "#core/share/encode-link.ts";
import type { LinkPayload } from "#core/share/link.ts";

export interface SecretsFound {
  readonly inManifests: boolean;
  readonly inDeployed: boolean;
  /** A rule writes a Secret's data, so the rule text itself may hold a Secret value. */
  readonly inRules: boolean;
}

export function secretsFound(run: Run): SecretsFound {
  const secrets = run.outcomes.filter(({ manifest }) => manifest.kind === "Secret");
  const { against = [] } = run.request;
  return {
    inManifests: holdsSecrets(run.input),
    inDeployed: holdsSecrets(readManifests(against.filter(({ text }) => text.includes("Secret")))),
    inRules: secrets.some(({ changes }) =>
      changes.some(({ path: [field], after }) => after !== undefined && (field === "data" || field === "stringData")),
    ),
  };
}

/** The rules come from the page, since the run's are the last that were valid. */
export function shareLink(run: Run, payload: LinkPayload, base: string, withManifests: boolean): string {
  return encodeLink({ ...payload, manifests: withManifests ? joinedManifests(run) : undefined }, base);
}

/** A link holds one text. Each file starts a document of its own in it. */
function joinedManifests({ request: { files } }: Run): string {
  return files
    .map(({ text }, index) => {
      const ended = index === files.length - 1 || text.endsWith("\n") ? text : `${text}\n`;
      return index === 0 || text.startsWith("---") ? ended : `---\n${ended}`;
    })
    .join("");
}
