import { expect, test } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { consumer, upstream } from '../pin/upstream.js';
import { extract, textsOf } from './extract.js';

const RESPEC = '<script src="https://www.w3.org/Tools/respec/respec-w3c"></script>';
const RULE = 'A hub MUST hum.';

async function read(file, text) {
  const { requirements, setAside, warnings } = await extract({ [file]: text });
  return {
    rules: requirements.map(({ line, anchor, text }) => `${line} #${anchor} ${text}`),
    aside: setAside.map(({ line, why }) => `${line} ${why}`),
    warnings: warnings.map(({ line, message }) => `${line} ${message}`),
  };
}

async function found(box) {
  const { requirements } = (await box.run('extract', '--json')).json;
  await box.run('extract');
  const { findings } = (await box.run('check', '--json')).json;
  return {
    rules: requirements.map(({ page, file, line, text }) => `${file ?? page}:${line} ${text}`),
    unread: findings.filter(({ code }) => code === 'unread-page').map(({ file }) => file),
  };
}

const local = (files, settings = {}) =>
  sandbox({ ...files, 'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec', ...settings } } } });

test('HTML beside Markdown is reported, and read once include spells its extension', async () => {
  const files = { 'spec/a.md': RULE, 'spec/b.html': '<p>It MAY rest. It MAY wait.' };
  const rules = [`a:1 ${RULE}`];
  expect(await found(local(files, { include: ['**'] }))).toEqual({ rules, unread: ['spec/b.html'] });
  const pinned = consumer(upstream(files).address);
  await pinned.run('pin');
  expect(Object.keys(pinned.lock().files)).toEqual(['a.md']);
  expect(await found(pinned)).toEqual({ rules, unread: ['spec-sources/wire/b.html'] });
  expect(await found(local(files, { include: ['**', '*.html'] }))).toEqual({
    rules: [...rules, 'b:1 It MAY rest.', 'b:1 It MAY wait.'],
    unread: [],
  });
});

test('a source wins over the HTML that was made from it, and a page over its snapshot', async () => {
  const files = { 'spec/README.md': 'Hello.', 'spec/index.bs': `${RULE} It MAY rest.` };
  const { rules, unread } = await found(local({ ...files, 'spec/index.html': RULE.concat(' ').repeat(3) }));
  expect([rules.length, unread]).toEqual([2, ['spec/index.html']]);
  expect((await found(local({ ...files, 'spec/index.html': `${RULE} `.repeat(5) }))).unread).toEqual(['spec/index.bs']);
  const page = `<title>Hub</title>${RULE}`;
  expect(await found(local({ 'spec/index.html': page, 'spec/2020/index.html': page }))).toEqual({
    rules: [`index:1 ${RULE}`],
    unread: ['spec/2020/index.html'],
  });
});

test('two pages of one name keep their extensions', async () => {
  const { pages } = await extract({ 'a.md': RULE, 'a.html': 'It MAY rest.' });
  expect(pages.map(({ page }) => page)).toEqual(['a.html', 'a.md']);
});

test.each(['index.bs', 'index.html'])('init chooses the draft %s of a W3C repository', async (draft) => {
  const text = `${draft.endsWith('.bs') ? '' : RESPEC}${RULE} It MAY rest.`;
  const repo = upstream({ 'index.html': RULE, [draft]: text, [`2020/${draft}`]: text, 'explainer.md': 'It MUST fly.' });
  for (const flags of [
    ['--repo', repo.address, '--ref', 'v1'],
    ['--dir', repo.root],
  ]) {
    const box = sandbox();
    expect((await box.run('init', ...flags, '--json')).json).toMatchObject({ pages: 1, requirements: 2, unread: [] });
    expect(box.read('spec-matrix.json5')).toContain(`include: ['./${draft}']`);
  }
});

test('a sentence has its line, lead-in and anchor, whichever tool made the page', async () => {
  const page = `<section id="section-2.1"><h3 id="name-hubs"><a href="#section-2.1" class="section-number selfRef">2.1. </a>Hubs</h3>
<p>A hub <span class="bcp14">MUST</span>:<a class="pilcrow" href="#p">¶</a></p>
<ul><li>hum<a class="pilcrow" href="#q">¶</a></ul></section>
<section id="rest"><h2>Rest<a class="headerlink" href="#rest">¶</a></h2><p>Idle.
It MAY&nbsp;rest &amp; wait.</section>
<section id="wake"><div class="header-wrapper"><h2 id="x3-wake">3. Wake</h2></div><p>It MAY wake.</section>
<div class="sect1"><h2 id="_stop">Stop</h2><div class="paragraph"><p>It MAY stop.</p></div></div>`;
  expect((await read('a.html', page)).rules).toEqual([
    '3 #section-2.1 A hub MUST: hum',
    '5 #rest It MAY rest & wait.',
    '6 #wake It MAY wake.',
    '7 #_stop It MAY stop.',
  ]);
  expect((await extract({ 'a.html': page })).requirements[1].section).toEqual(['Rest']);
});

test('notes, examples, issues, boilerplate and navigation are set aside', async () => {
  const page = `<nav>${RULE}</nav>
<section id="sotd"><p>${RULE}</section>
<p class="note">${RULE}</p>
<ul><li class="example">${RULE}</ul>
<table><tr class="XXX"><td>${RULE}</table>
<div class="admonitionblock note"><table><tr><td class="icon">Note<td class="content">${RULE}</table></div>
<div class="admonitionblock warning"><table><tr><td class="icon">Warning<td class="content">It MAY rest.</table></div>
<p data-aside="code">It MAY wait.`;
  expect(await read('a.html', page)).toMatchObject({
    rules: ['7 # It MAY rest.', '8 # It MAY wait.'],
    aside: ['1 contents', '2 boilerplate', '3 note', '4 example', '5 issue', '6 note'],
  });
});

test('an informative section is set aside up to its end', async () => {
  const page = `<section class="informative"><h2>A</h2><p>${RULE}
<section id="conformance"><h3>B</h3><p>It MAY rest.</section></section>
<h2>C</h2><p><em>This section is non-normative.</em><p>${RULE}
<h3>D</h3>${RULE}
<h2>E (Informative)</h2><p>${RULE}
<h2 id="f">F</h2><p>It MAY wait.`;
  expect(await read('a.html', page)).toMatchObject({
    rules: ['2 #conformance It MAY rest.', '6 #f It MAY wait.'],
    aside: [1, 3, 4, 5].map((line) => `${line} informative`),
  });
});

test('a key word that the page marks counts in lower case', async () => {
  const page = 'It <em class="rfc2119">must not</em> rest. It <span class="bcp14">may</span> hum. It may fly.';
  expect(await textsOf({ 'a.html': page })).toEqual(['It MUST NOT rest.', 'It MAY hum.']);
});

test('an RFC in pre is read as text', async () => {
  const page = `<pre><span class="h2"><a href="#section-1">1</a>.  Hubs</span>

   A hub MUST hum, as <a href="#x">Section 2</a> says of

<span class="grey">Doe                  Standards Track                    [Page 1]</span></pre>
<hr class='noprint'/><pre class='newpage'><span id="page-2"></span>
<span class="grey">RFC 1                    Hubs                    May 2001</span>

   all &lt;hubs&gt;.
</pre>`;
  expect((await read('a.html', page)).rules).toEqual(['3 #section-1 A hub MUST hum, as Section 2 says of all <hubs>.']);
});

test.each([
  ['iso-8859-1', 'caf\xe9 \x80', 'café €'],
  ['Shift_JIS', '\x93\xfa', '日'],
])('a page is decoded as the %s that it declares', async (charset, bytes, text) => {
  const box = local({ 'spec/a.html': Buffer.from(`<meta charset="${charset}">It MUST say ${bytes}.`, 'latin1') });
  expect((await found(box)).rules).toEqual([`a:1 It MUST say ${text}.`]);
});

test.each(['pre', 'script', 'div class=note'])('a <%s> that never closes is warned of', async (tag) => {
  const { warnings } = await read('a.html', `${RULE}\n<${tag}>\nIt MAY rest.`);
  expect(warnings).toContainEqual(expect.stringMatching(/^2 This .* (never closes|has no end tag)/));
});

test.each([
  ['a.bs', '', '§ Frames'],
  ['a.html', RESPEC, 'Frames'],
])('the shorthands of %s give the words that are shown', async (file, start, title) => {
  const page = `${start}<h2 id="frames">Frames</h2>
<p>A [=hub/long
name|hub=] MUST call {{Hub/open()}} on an [=list/empty=] |frame size| of [^iframe^] [[!RFC9110]], see [[#frames]].
<p>It MAY set {{Hub/[[slot]]}} to \`<a|b|c>\`.`;
  expect((await read(file, page)).rules).toEqual([
    `2 #frames A hub MUST call \`open()\` on an empty frame size of \`iframe\` [RFC9110], see ${title}.`,
    '4 #frames It MAY set `[[slot]]` to `<a|b|c>`.',
  ]);
});

test('Bikeshed has Markdown at any indentation, and text macros', async () => {
  const page = `<pre class=metadata>
Text Macro: HUB busy hub
Markup Shorthands: markdown yes
</pre>
Hubs {#hubs}
====
<div algorithm>
        A [=[HUB]=] **MUST** run [these steps](https://example.com/a_b_c):

        1. Hum.

            Note: It MAY be loud.
        1. Rest.
</div>

## Terms ## {#terms}

: size
:: It MUST be \\[[small]].

\`\`\`js
MUST
\`\`\`
Issue(1): It MAY change.

It MAY stop.`;
  expect(await read('a.bs', page)).toMatchObject({
    rules: [
      '10 #hubs A busy hub MUST run these steps: Hum.',
      '13 #hubs A busy hub MUST run these steps: Rest.',
      '19 #terms It MUST be [[small]].',
      '26 #terms It MAY stop.',
    ],
    aside: ['12 note', '22 code', '24 issue'],
  });
});

test('ReSpec has Markdown only where it asks for it', async () => {
  const body = '\n  ## Big Hubs\n  It **MUST**:\n  - hum\n';
  const rules = ['4 #big-hubs It MUST: hum'];
  const mixed = `${RESPEC}<section data-format="markdown">${body}</section><h2>B</h2><p>It MAY *a*.`;
  expect((await read('a.html', mixed)).rules).toEqual([...rules, '5 #b It MAY *a*.']);
  expect((await read('a.html', `<script>respecConfig = { format: 'markdown' }</script>${body}`)).rules).toEqual(rules);
});

test.each([
  ['index.html', RESPEC, (path) => `<section data-include="${path}" data-include-format="markdown"></section>`],
  ['index.bs', '', (path) => `<pre class=include>\npath: ${path}\n</pre>`],
])('%s follows an include within the folder, and reports any other', async (file, start, include) => {
  const page = [start, include('part.md'), include('../out.md'), `<!-- ${include('gone.md')} -->`].join('\n');
  const files = { [`spec/${file}`]: page, 'spec/part.md': `# Hubs\n\n${RULE}\n`, 'out.md': 'It MAY leak.' };
  expect(await found(local(files, { include: [file] }))).toEqual({
    rules: [`part.md:3 ${RULE}`],
    unread: [`spec/${file}`],
  });
});

test.each([
  ['a.html', '<div>'.repeat(50_000), 'nested more than 200 levels'],
  ['a.bs', '- '.repeat(50_000), 'nested more than 200 levels'],
  ['a.html', `<p ${Array.from({ length: 201 }, (_, at) => `a${at}`).join(' ')}>`, 'more than 200 attributes'],
  ['a.bs', '<pre class=metadata>\nText Macro: A [A] [A]\n</pre>[A]', 'expands without end'],
])('a page past a limit is refused (%#)', async (file, text, message) => {
  await expect(extract({ [file]: text + RULE })).rejects.toMatchObject({
    file,
    message: expect.stringContaining(message),
  });
});

test('an include within a line keeps the sentences on both sides', async () => {
  const page = `${RESPEC}<p>It MAY rest.<div data-include="b.html"></div><p>It MAY wait.`;
  expect(await textsOf({ 'a.html': page, 'b.html': RULE })).toEqual(['It MAY rest.', RULE, 'It MAY wait.']);
});

test('a sentence introduces its artwork, and a permalink keeps its words', async () => {
  const page = `<h2><a class="permalink" href="#a">Big<br>Hubs</a></h2><p>It MUST be as follows:</p>
<div class="artwork"><pre>hub = 1*hum</pre></div>`;
  const [{ section, introduces }] = (await extract({ 'a.html': page })).requirements;
  expect([section, introduces?.length]).toEqual([['Big Hubs'], 1]);
});

test('a folder whose name has a dot spells no extension, and braces do', async () => {
  const files = { 'spec/v1.0/a.md': RULE, 'spec/v1.0/b.html': 'It MAY rest.' };
  expect((await found(local(files, { include: ['v1.0'] }))).unread).toEqual(['spec/v1.0/b.html']);
  expect((await found(local(files, { include: ['*.{md,html}'] }))).rules).toHaveLength(2);
});

test('a page is taken for an RFC in pre only if its title is in one', async () => {
  const title = '<span class="h1">Hubs</span>';
  expect(await textsOf({ 'a.html': `<pre>code</pre>${title}<p>${RULE}</p>` })).toEqual([RULE]);
  expect(await textsOf({ 'a.html': `<pre>   ${title}\n\n1.  Humming\n\n   ${RULE}</pre>` })).toEqual([RULE]);
});

const INFORMATIVE = '<p>This section is non-normative.</p><p>It MAY rest.</p>';

test('an informative section ends at a heading of its depth, also at one in a section element', async () => {
  const section = (tag) => `<section><${tag}>Rules</${tag}><p>${RULE}</p></section>`;
  expect(await textsOf({ 'a.html': `<h2>Intro</h2>${INFORMATIVE}${section('h2')}` })).toEqual([RULE]);
  expect(await textsOf({ 'a.bs': `<h2>Intro</h2>\n${INFORMATIVE}\n${section('h2')}` })).toEqual([RULE]);
  expect(await textsOf({ 'a.html': `<h2>Intro</h2>${INFORMATIVE}${section('h3')}` })).toEqual([]);
  expect(await textsOf({ 'a.html': `<section><h2>Intro</h2>${INFORMATIVE}${section('h2')}</section>` })).toEqual([]);
});

test('what has the class normative binds at any depth of an informative section', async () => {
  const page = `<h2>Intro</h2>${INFORMATIVE}<ul><li>It MAY wait.</li><li class="normative">${RULE}</li></ul>`;
  expect(await textsOf({ 'a.html': page })).toEqual([RULE]);
});
