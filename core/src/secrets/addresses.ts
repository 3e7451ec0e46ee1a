/**
 * Up to the last `@`, since people do not escape the `@` or `/` in a password, or to where a message cuts it short.
 * Digits after the colon are a port.
 */
const USER_AND_PASSWORD = /[^\s/:@"`[]{0,200}:(?!\d+[/?#,…])(?:[^\s"`:]|:(?!\/\/)){1,500}(?=@[\w[{$]|…)/;
/** `git@` and `my-org@` are names. */
const TOKEN = /[\w.%+=~-]{16,500}(?=@)|\w{16,500}(?=…)/;
const SIGNED_QUERY =
  /(?<=:\/\/\S{1,500}[?&](?:[\w-]{0,30}(?:token|password|secret|signature|api[_-]?key)|sig)=)[^\s&#"'`\\]+/;

const USER_INFO = new RegExp(`(?<=://)(?:${USER_AND_PASSWORD.source}|${TOKEN.source})`, "g");
const IN_QUERY = new RegExp(`=${SIGNED_QUERY.source}`, "gi");
/** `;password=…`, as in JDBC, ODBC and .NET. */
const IN_CONNECTION_STRING = /=(?<=(?:=|:\/\/)[^\s;]{0,200}; ?(?:password|pwd)=)(?:\{\{.*?\}\}|[^\s;"'`\\]+)/gi;
/** `user:password@tcp(host)`, as Go's MySQL driver has it. */
const BEFORE_PROTOCOL = /(?<![\w.-])[\w.-]{1,200}:(?!\/\/)[^\s"`]{1,500}(?=@(?:tcp[46]?|unix)\()/g;

/** What stands in for a password in a template, in a manual, or after masking. */
const PLACEHOLDER = /(?:^|:)(?:\$[({]?[A-Z_]+[)}]?|\$[({].*[)}]|\{.*\}|<.*>|%s|\*+|•+|REDACTED|pass(?:word|wd)?|pwd)$/;

/** `user:password` or a token in each address of a text. */
export function credentialsIn(text: string): string[] {
  const found: string[] = [];
  replaceCredentials(text, (credentials) => String(found.push(credentials)));
  return found;
}

export function replaceCredentials(text: string, replace: (credentials: string) => string): string {
  const unlessPlaceholder = (found: string): string => (PLACEHOLDER.test(found) ? found : replace(found));
  const afterEquals = (found: string): string => `=${unlessPlaceholder(found.slice(1))}`;
  const hasScheme = text.includes("://");
  let rest = hasScheme && /[@…]/.test(text) ? text.replace(USER_INFO, unlessPlaceholder) : text;
  if (hasScheme && text.includes("?")) rest = rest.replace(IN_QUERY, afterEquals);
  if (/; ?p(?:assword|wd)=/i.test(text)) rest = rest.replace(IN_CONNECTION_STRING, afterEquals);
  return /@(?:tcp[46]?|unix)\(/.test(text) ? rest.replace(BEFORE_PROTOCOL, unlessPlaceholder) : rest;
}

/** An address that still leads to its server, for a tool that has the credentials from elsewhere. */
export function withoutCredentials(address: string): string {
  return replaceCredentials(address, () => "").replace("://@", "://");
}
