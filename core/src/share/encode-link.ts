import { deflateSync, strToU8 } from "fflate";
import { LIMITS, megabytes, Refusal } from "../limits.ts";
import { withoutSecrets } from "../manifest/secrets.ts";
import { toBase64Url } from "./base64url.ts";
import { LINK_VERSION, type LinkPayload } from "./link.ts";

/** A link to the page at `base`. Secret values are taken out of the manifests, and settings at their default left out. */
export function encodeLink(payload: LinkPayload, base: string): string {
  const content = strToU8(
    JSON.stringify({
      rules: payload.rules,
      manifests: payload.manifests ? withoutSecrets(payload.manifests) : undefined,
      namespace: payload.namespace || undefined,
      firstInstall: payload.firstInstall || undefined,
      serverSide: payload.serverSide || undefined,
    }),
  );
  if (content.length > LIMITS.linkBytes) {
    throw new Refusal(
      `This is more than a link can hold: the limit is ${megabytes(LIMITS.linkBytes)}. Share a file instead.`,
    );
  }
  const [page] = base.split("#");
  return `${page}#v${LINK_VERSION}=${toBase64Url(deflateSync(content, { level: 9 }))}`;
}
