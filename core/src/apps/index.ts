export type { App, AppRequest, HelmChart, Manifests, RemoteChart, RenderedChart } from "./model.ts";
export { render } from "./render.ts";
