import { readManifests } from "#core/manifest/read.ts";
import type { Run } from "#core/run/run.ts";

/** How many objects the deployed state has. */
export function deployedCount({ request }: Run): number {
  return readManifests(request.against ?? []).objects.length;
}
