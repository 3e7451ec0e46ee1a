import { describe, expect, it } from "vitest";
import { hasShared, readShared, sharedYamlFiles } from "../../test/shared.ts";
import { detectRelease, releaseNameOf } from "./detect-release.ts";
import { readManifests } from "./read.ts";

const object = (metadata, kind = "ConfigMap", body = "", chart = "shop") =>
  `---\n# Source: ${chart}/templates/a.yaml\napiVersion: v1\nkind: ${kind}\nmetadata: { ${metadata} }\n${body}\n`;
const instance = (name) => `labels: { app.kubernetes.io/instance: ${name} }`;
const owner = (name) => `annotations: { meta.helm.sh/release-name: ${name}, meta.helm.sh/release-namespace: live }`;
const read = (text) => readManifests([{ name: "in.yaml", text }]);
const releaseIn = (text, options) => detectRelease(read(text), options);

describe("the release name", () => {
  it.each([
    ["the instance label", object(`name: a, ${instance("web")}`), "web"],
    ["a label that is NAME-NAMESPACE", object(`name: web-shop, namespace: prod, ${instance("web-prod")}`), "web"],
    [
      "a name that ends in its namespace",
      object(`name: web-prod-shop, namespace: prod, ${instance("web-prod")}`),
      "web-prod",
    ],
    [
      "a chart known to add the namespace",
      object(`name: x, namespace: prod, ${instance("web-prod")}`, "Secret", "", "traefik"),
      "web",
    ],
    ["RELEASE-CHART in names", object("name: my-web-shop-cache") + object("name: my-web-shop"), "my-web"],
  ])("is guessed from %s", (_, text, name) => {
    expect(releaseIn(text)).toMatchObject({ name, guessed: expect.arrayContaining(["name"]) });
  });

  it("is each object's own where a cluster holds several", () => {
    const input = read(object(`name: a, ${owner("one")}`) + object(`name: b, ${owner("two")}`));
    const namesWith = (options) => input.objects.map((each) => releaseNameOf(each, detectRelease(input, options)));
    expect(namesWith({})).toEqual(["one", "two"]);
    expect(namesWith({ release: "web" })).toEqual(["web", "web"]);
  });
});

describe("the release namespace", () => {
  const system = object("name: auth, namespace: kube-system");
  const binding = object("name: b", "RoleBinding", "subjects: [{ kind: ServiceAccount, name: a, namespace: prod }]");
  const pods = "spec: { template: { spec: { containers: [{ name: main }] } } }";

  it.each([
    ["not the first object's", system + object("name: a, namespace: prod"), "prod"],
    ["unknown if only kube-system is named", system + object("name: a"), undefined],
    [
      "kube-system if a workload runs there",
      object("name: a, namespace: kube-system", "DaemonSet", pods),
      "kube-system",
    ],
    [
      "where a binding says that the chart's account is",
      system + object("name: a", "ServiceAccount") + binding,
      "prod",
    ],
  ])("is %s", (_, text, namespace) => expect(releaseIn(text).namespace).toBe(namespace));
});

describe("a release", () => {
  const labelled = object(`name: a, namespace: prod, ${instance("web")}`);

  it.each([
    ["the options", labelled, { release: "given", namespace: "live" }],
    ["Helm's annotations", object(`name: a, ${instance("web")}, ${owner("given")}`), {}],
    ["a dry run's header", `NAME: given\nNAMESPACE: live\nHOOKS:\nMANIFEST:\n${labelled}`, {}],
  ])("is not a guess when it comes from %s", (_, text, options) => {
    expect(releaseIn(text, options)).toMatchObject({ name: "given", namespace: "live", guessed: [] });
  });

  it("has Helm's defaults when it was rendered without options", () => {
    const expected = { name: "release-name", namespace: "default", guessed: ["name", "namespace"] };
    expect(releaseIn(labelled, { isRendered: true })).toMatchObject(expected);
  });

  it.skipIf(!hasShared())(
    "is found in the render of every public chart",
    () => {
      for (const path of sharedYamlFiles("corpus/charts")) {
        expect(releaseIn(readShared(path)), path).toMatchObject({ name: "demo", namespace: "demo" });
      }
    },
    60_000,
  );
});

it("gives the objects of several renders their own release, or none", () => {
  const input = read(
    ["a", "b", "c"].map((name) => object(`name: ${name}, ${instance("web")}`)).join("") +
      object(`name: d, ${instance("db")}`, "Secret", "", "postgres") +
      object("name: e", "Secret", "", "postgres"),
  );
  const names = (options) => input.objects.slice(2).map((each) => releaseNameOf(each, detectRelease(input, options)));
  expect(names({})).toEqual(["web", "db", undefined]);
  expect(names({ release: "all" })).toEqual(["all", "all", "all"]);
});
