import { maskAddresses } from "#core/secrets/index.ts";

/** For what a worker offers the page, which shows its errors. One may quote an address with a password in it. */
export function withMaskedErrors<Args extends unknown[], Result>(
  work: (...args: Args) => Promise<Result>,
): typeof work {
  return (...args) =>
    work(...args).catch((error) => {
      throw new Error(maskAddresses(error instanceof Error ? error.message : `${error}`));
    });
}
