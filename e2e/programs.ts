import { available } from "../core/test/shared.ts";
import { findProgram } from "../scripts/lib/programs.mjs";

export type Program =
  | "helm"
  | "helm3"
  | "kustomize"
  | "kubectl"
  | "kube-apiserver"
  | "kube-controller-manager"
  | "etcd"
  | "yq"
  | "actionlint";

/** A program's full path, if it is installed. Helm 3 shares its name with Helm 4, so KUBESTAMP_HELM3 names it. */
export function locate(name: Program): string | undefined {
  return findProgram(name === "helm3" ? process.env.KUBESTAMP_HELM3 : name);
}

/** For `describe.skipIf(!hasPrograms("helm"))`. Says what is missing, and fails under `.ci/run`. */
export function hasPrograms(...names: Program[]): boolean {
  return names.every((name) => available(name, locate(name) !== undefined));
}

/** The full path of a program that `hasPrograms` has found. Call it inside a test or a hook. */
export function program(name: Program): string {
  const path = locate(name);
  if (path === undefined) throw new Error(`${name} is not installed`);
  return path;
}
