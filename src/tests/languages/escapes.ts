const CONTROLS: Record<string, string> = { n: '\n', t: '\t', r: '\r', '0': '\0' };
const ESCAPE = /\\(?:u\{(\p{AHex}{1,6})\}|u(\p{AHex}{4})|U(\p{AHex}{8})|x(\p{AHex}{2})|(.))/gsu;

/** The value of a string literal's content, with the escapes that C's descendants share. */
export function unescapeLiteral(content: string): string {
  return content.replace(ESCAPE, (whole, ...found: (string | undefined)[]) => {
    const [digits, other] = [found[0] ?? found[1] ?? found[2] ?? found[3], found[4] ?? ''];
    if (digits === undefined) return CONTROLS[other] ?? other;
    const code = parseInt(digits, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}
