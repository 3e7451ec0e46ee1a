import { expose } from "comlink";
import { encrypt } from "./cipher.ts";

expose(encrypt);
