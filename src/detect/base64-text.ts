const BASE64 = /^[A-Za-z\d+/]{6,}={0,2}$/;
const PRINTABLE = /^[\s\x20-\x7e]+$/;

/** The text in a base64 value, as Kubernetes and Docker store theirs. */
export function textInBase64(value: string): string | undefined {
  if (!BASE64.test(value) || value.length % 4 !== 0) return undefined;
  const text = Buffer.from(value, 'base64').toString('latin1');
  return PRINTABLE.test(text) ? text.trim() : undefined;
}
