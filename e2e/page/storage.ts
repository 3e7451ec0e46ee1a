import { expect, openPage, stored } from "./support.ts";

/** Waits until a later visit would find the present input. */
export function savedForLater(page) {
  const isBehind = () => page.evaluate(() => JSON.parse(localStorage.getItem("kubestamp.tab") ?? "{}").isBehind);
  return expect.poll(isBehind).toBe(false);
}

/** Closes the tab, and opens the page in a new one. */
export async function visitLater(page) {
  await savedForLater(page);
  const later = await page.context().newPage();
  await page.close();
  await openPage(later);
  return later;
}

/** All that the browser holds, with what is in base64 also decoded. */
export async function readable(page) {
  const text = (await stored(page)) + (await page.evaluate(() => JSON.stringify({ ...sessionStorage })));
  return [text, ...(text.match(/[\w-]{16,}/g) ?? []).map((word) => Buffer.from(word, "base64url"))].join("\n");
}

/** Puts records into the browser's storage, as another release wrote them. */
export function store(page, sample) {
  return page.evaluate(async ({ localStorage: records, indexedDB: inputs }) => {
    for (const [key, record] of Object.entries(records)) localStorage.setItem(key, JSON.stringify(record));
    const opening = indexedDB.open("kubestamp");
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("manifests");
      for (const [key, record] of Object.entries(inputs)) store.put(JSON.stringify(record), key);
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
  }, sample);
}
