import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Refusal } from "../../src/limits.ts";
import { causeOf, errorCode } from "../system-error.ts";

export const LOOPBACK = "127.0.0.1";

/** Listens on loopback, on `port` or on the first free one of the `spare` ports after it. Returns the port. */
export async function listen(server: Server, port: number, spare = 0): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (errorCode(error) === "EADDRINUSE" && spare > 0) return listen(server, port + 1, spare - 1);
    throw new Refusal(`Cannot listen on port ${port}: ${causeOf(error)}. Name another with --port.`);
  }
}
