// Loaded on demand: few visits open a link.
export { decodeLink } from "#core/share/index.ts";
