/** Where links lead: the page that the build names, or else this one. */
export function linkBase(): string {
  return import.meta.env.VITE_LINK_BASE?.split("#")[0] || location.origin + location.pathname;
}

/** Whether a link leads to the machine of whoever opens it. */
export function isLocal(link: string): boolean {
  const host = URL.canParse(link) ? new URL(link).hostname : "";
  return /^(?:|(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(host);
}
