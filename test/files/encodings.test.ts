import { expect, test } from 'vitest';
import { decodeText, encodeLike } from '../../src/files/read.js';

const TEXT = 'Café 🙂\r\nA real \ufffd stays.\n';
const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('text is written back as the bytes that it was read from', () => {
  for (const bytes of [Buffer.from(TEXT), Buffer.from(`\ufeff${TEXT}`), wide(TEXT), wide(TEXT).swap16()]) {
    expect(decodeText(bytes, 'a')).toBe(TEXT);
    expect(encodeLike(bytes, TEXT)).toEqual(bytes);
  }
});

test('a byte that would be lost is refused with its line', () => {
  const damaged = [
    [Buffer.concat([Buffer.from(TEXT), Buffer.from('é\nmore\n', 'latin1')]), 'not UTF-8'],
    [Buffer.concat([wide(TEXT), Buffer.from('a')]), 'starts as UTF-16'],
    [wide(`${TEXT}\ud83d\nmore\n`), 'starts as UTF-16'],
  ];
  for (const [bytes, words] of damaged) {
    expect(() => decodeText(bytes, 'a')).toThrow(
      expect.objectContaining({ line: 3, message: expect.stringContaining(words) }),
    );
  }
});

const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['a.html', '<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">', '\xc4\xc1', 'да'],
  ['a.htm', '<!-- <meta charset="koi8-r"> --><meta charset=latin1>', '\xe9\x80', 'é€'],
  ['a.html', '<meta name="note" content="charset=koi8-r">', '\xc3\xa9', 'é'],
  ['a.html', '<meta charset="utf-16">', '\xc3\xa9', 'é'],
  ['a.xhtml', '<?xml version="1.0" encoding="EUC-KR"?>', '\xc7\xd1', '한'],
  ['a.xml', '<?xml version="1.0" encoding="ISO-8859-1"?>', '\xe9', 'é'],
  ['a.md', '<meta charset="koi8-r">', '\xc3\xa9', 'é'],
])('%s is decoded by what %s declares', (file, head, bytes, text) => {
  expect(decodeText(latin1(head + bytes), file)).toBe(head + text);
});

test('a byte-order mark goes before a declaration', () => {
  const text = '<meta charset="koi8-r">é';
  for (const bytes of [wide(text), Buffer.from(`\ufeff${text}`)]) expect(decodeText(bytes, 'a.html')).toBe(text);
});

test.each([
  ['<meta charset="shift_jis">\n\x93\xfa\n\x93 ', 3, 'not shift_jis, which the file declares'],
  ['<p>\ncaf\xe9', 2, 'not UTF-8'],
  ['<meta charset="iso-2022-kr">\nIt MUST hum.', 1, 'an encoding that cannot be read'],
])('a page that its encoding cannot decode is refused: %j', (page, line, words) => {
  expect(() => decodeText(latin1(page), 'a.html')).toThrow(
    expect.objectContaining({ file: 'a.html', line, message: expect.stringContaining(words) }),
  );
});
