export { holdsSecrets, maskSecretLines } from "./documents.ts";
export { maskAddresses, maskAssignment } from "./masker.ts";
export { isSecretAt, isSecretKind } from "./paths.ts";
