import { expect, test } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { builtSite, faultsOf, linksOf, marksOf, textOf, withClass } from './read-site.js';

async function siteOf(files, spec = {}) {
  const box = sandbox({ 'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec', ...spec } } }, ...files });
  await box.run('extract');
  const site = await builtSite(box);
  expect(faultsOf(site)).toEqual([]);
  return site;
}

const RFC = `Network Working Group                                          A. Author
Request for Comments: 9999                                  January 2020

                            The Wire Protocol

1.  Frames

   Frames are small.  A server MUST close
   the stream.  A client that waits for long SHOULD

Author                       Standards Track                    [Page 1]
\f
RFC 9999                          Wire                      January 2020

   retry once.  That is all.
`;

test.each([
  ['a paragraph', 'a.md', 'Before. It MUST go. Between. It MAY\nstay. After.', ['It MUST go.', 'It MAY stay.']],
  ['emphasis', 'a.md', '*Before. It* **MUST** `go` _on. After._', ['It MUST go on.']],
  [
    'a link',
    'a.md',
    'See [this. It MUST](https://example.com) go [on. It MAY](#a) stay.',
    ['It MUST go on.', 'It MAY stay.'],
  ],
  ['a table', 'a.md', '| a | b |\n|-|-|\n| x | Before. It MUST go. |', ['It MUST go.']],
  ['a list', 'a.md', '- Before. It MUST go.\n  1. It MAY stay. After.', ['It MUST go.', 'It MAY stay.']],
  ['MDX', 'a.mdx', '<Warning>\n  Before. It **MUST** go.\n</Warning>\n\n{/* It MAY hide. */}', ['It MUST go.']],
  ['HTML', 'a.md', '<table><tr><td>Before. It <b>MUST</b> go &amp; stay.</td></tr></table>', ['It MUST go & stay.']],
  [
    'an RFC',
    'rfc9999.txt',
    RFC,
    ['A server MUST close the stream.', 'A client that waits for long SHOULD retry once.'],
  ],
])('the mark is around exactly the sentence in %s', async (_, file, text, sentences) => {
  const site = await siteOf({ [`spec/${file}`]: file.endsWith('txt') ? text : `# A\n\n${text}\n` });
  expect(marksOf(site)).toEqual(sentences.map((sentence, at) => [site.matrix.requirements[at].id, sentence]));
  expect(site.matrix.requirements).toHaveLength(sentences.length);
});

test.each([
  ['the title', '# It MUST go\n\nIt MAY stay.'],
  ['a heading', '# A\n\n## It MUST go\n\nIt MAY stay.'],
  ['a footnote', '# A\n\nIt MUST go.[^1]\n\n[^1]: It MAY stay.'],
  ['a lead-in', '# A\n\nIt MUST:\n\n- go\n- stay\n\nIt MAY wait.'],
  ['a repeat', '# A\n\nIt MUST go. It MUST go.'],
  ['a form', '# A\n\n<form><button>It MUST go.</button><textarea>It MAY stay.</textarea></form>\n\nIt MAY wait.'],
  [
    'a fallback',
    '# A\n\n<noscript>It MUST go.</noscript>\n\n<object><p>It MAY stay.</p></object>\n\n<svg><text>It MAY wait.</text></svg>\n\nIt MAY end.',
  ],
])('each requirement is marked once, also in %s', async (_, text) => {
  const site = await siteOf({ 'spec/a.md': text });
  expect(site.matrix.requirements).not.toEqual([]);
  expect(marksOf(site).map(([id]) => id)).toEqual(site.matrix.requirements.map(({ id }) => id));
});

const LINKED = {
  'spec/a.md': `# A\n\n## Here\n\n[near](deep/b%20c.md#there) [bare](./deep/b%20c) [published](/v1/deep/b%20c#there) [self](#here)
[lost anchor](#gone) [other](../schema#x) [outside](https://example.org/x)\n\nIt MUST go.`,
  'spec/deep/b c.md': '# B\n\n## There\n\n[back](../a.md)',
};

test('links lead to the other pages, and else to the site of the spec', async () => {
  const site = await siteOf(LINKED, { url: 'https://example.com/v1/{page}#{anchor}' });
  expect(linksOf(site.prose('spec/wire/a.html'))).toEqual([
    ['near', '../../spec/wire/deep/b%20c.html#there'],
    ['bare', '../../spec/wire/deep/b%20c.html'],
    ['published', '../../spec/wire/deep/b%20c.html#there'],
    ['self', '#here'],
    ['other', 'https://example.com/schema#x'],
    ['outside', 'https://example.org/x'],
  ]);
  expect(linksOf(site.prose('spec/wire/deep/b c.html'))).toEqual([['back', '../../../spec/wire/a.html']]);
});

test('a link that leads nowhere becomes text', async () => {
  const prose = (await siteOf(LINKED)).prose('spec/wire/a.html');
  expect(linksOf(prose).map(([text]) => text)).toEqual(['near', 'bare', 'self', 'outside']);
  expect(prose.map(textOf).join()).toMatch(/published self\slost anchor other/);
});

test('an image within the spec is embedded, and any other becomes text', async () => {
  const site = await siteOf({
    'spec/a.md':
      '# A\n\n![near](i.png) ![far](https://example.com/i.png) ![gone](no.png) ![above](../i.png)\n\nIt MUST go.',
    'spec/i.png': 'near',
    'i.png': 'above',
  });
  const prose = site.prose('spec/wire/a.html');
  expect(prose.filter(({ tagName }) => tagName === 'img').map(({ properties }) => properties)).toEqual([
    { src: `data:image/png;base64,${btoa('near')}`, alt: 'near' },
  ]);
  expect(withClass(prose, 'no-image').map(textOf)).toEqual(['Image: far', 'Image: gone', 'Image: above']);
});

test.each(['md', 'mdx'])('nothing in a spec can run, load or submit: %s', async (extension) => {
  const site = await siteOf({
    [`spec/a.${extension}`]: [
      '# A',
      '<script>alert(1)</script>',
      '<style>@import "x.css";</style>',
      '<p onclick="alert(1)" style="position:fixed" class="masthead" id="sm-main">It MUST go.</p>',
      '[a](javascript:alert(1)) [b](data:text/html,x) <a href=" JaVa&#9;Script:alert(1)">c</a>',
      '<img src="x" onerror="alert(1)" />',
      '<form action="https://example.com"><input name="x" /><button>Send</button></form>',
      '<iframe src="https://example.com"></iframe>',
      '<svg onload="alert(1)"></svg>',
      '<div><meta http-equiv="refresh" content="0" /><base href="https://example.com" /><link rel="stylesheet" href="x" /></div>',
    ].join('\n\n'),
  });
  const prose = site.prose('spec/wire/a.html');
  expect(prose.map(({ tagName }) => tagName).filter((tag) => !/^(?:p|div|span)$/.test(tag))).toEqual(['a']);
  expect(new Set(prose.flatMap(({ properties }) => Object.keys(properties)))).toEqual(
    new Set(['className', 'id', 'href', 'ariaLabel', 'title']),
  );
  expect(site.read('spec/wire/a.html')).not.toMatch(/alert|@import|example\.com/);
});

test('each page credits the licence, which the site holds', async () => {
  const site = await siteOf({ 'spec/a.md': 'It MUST go.', 'spec/LICENSE': 'Share alike.' });
  expect(site.read('licences/wire.txt')).toBe('Share alike.');
  expect(site.pages.get('spec/wire/a.html').map(({ properties }) => properties.href)).toContain(
    '../../licences/wire.txt',
  );
});

test('fullText: false leaves out all but the requirements', async () => {
  const site = await siteOf({ 'spec/a.md': '# A\n\nOnly prose.\n\n## B\n\nIt MUST go.' }, { fullText: false });
  expect([...site.pages.keys()]).toEqual([
    'changes.html',
    'grade.html',
    'index.html',
    'matrix.html',
    'spec.html',
    'tests.html',
  ]);
  expect(site.files.filter((file) => site.read(file).includes('Only prose'))).toEqual([]);
});
