import { expect, it } from "vitest";
import { areValues, isManifest, isProfile, isRuleFile } from "./recognize.ts";

function kindOf(text: string, mayBeValues: boolean): string {
  if (isRuleFile(text, mayBeValues)) return "rules";
  if (isManifest(text)) return "manifests";
  if (isProfile(text)) return "profile";
  return areValues([{ name: "", text }]) ? "values" : "unknown";
}

it.each([
  ["rules:\n  - labels: { a: b }\n", "rules"],
  ["rules:\r\n- name: typo\r\n  palces: [pods]\r\n  labels:\r\n    a: b\r\n    c: d\r\n", "rules"],
  ["version: 1\nrules:\n  - macth: {}\n    palces: [pods]\n    labels: { a: b }\n", "rules"],
  ["rules:\n  # Alerts\n  - alert: down\n\n    expr: up == 0\n    labels:\n      severity: page\n", "values"],
  ["rules:\n- apiGroups: ['']\n  verbs: [get]\n", "values"],
  ["kind: DaemonSet\nauth:\n  password: hunter2\n", "values"],
  ["kind: Pod\nmetadata:\n  name: web\n", "unknown"],
  ['{"kind":"Pod","apiVersion":"v1"}', "manifests"],
  ['{"apiVersion":"v1","kind":"Pod"}\n{"apiVersion":"v1","kind":"Pod"}', "manifests"],
  ['{"version":"1.2","ingress":{"apiVersion":"v1","kind":"Ingress"}}', "values"],
  ['{\n  "apiVersion": "v1",\n  "replicas": 2\n}', "values"],
  ['{"version":1,"chart":{"name":"web"},"objects":[]}', "profile"],
])("%j is taken for %s", (text, kind) => {
  expect([kindOf(text, true), kindOf(text, false)]).toEqual([kind, kind]);
});
