import { type Fault, JUNIT_FAILURE, type Runner, STALLED } from './harness.js';

const RAISE = 'raise RuntimeError("fault")';
const CLASS = ['opens', 'drops', 'rows', 'pings'];
const UNITTEST = ['binds', 'steps'];
const FILE = ['accepts', ...CLASS, ...UNITTEST, 'closes'];
const BYSTANDERS = ['earlier', 'later'];
const ALL = [...FILE, ...BYSTANDERS];
const AFTER_ROWS = ['pings', ...UNITTEST, 'closes'];

const fixture = (at, name, options, indent = '') =>
  [
    `@pytest.fixture(${options})`,
    `def ${name}_fixture(${indent && 'self'}):`,
    `    ${at(`${name}-fixture-setup`)}`,
    '    yield []',
    `    ${at(`${name}-fixture-teardown`)}`,
  ].join(`\n${indent}`);

const files = (at) => ({
  'pytest.ini': '[pytest]\n',
  'tests/conftest.py': `import pytest
${at('conftest')}

${fixture(at, 'session', 'scope="session", autouse=True')}
`,
  'tests/test_codec.py': 'def test_encodes_text():\n    assert "ab".encode() == b"ab"\n',
  'tests/test_wire.py': 'def test_counts_bytes():\n    assert len(b"ab") == 2\n',
  'tests/test_frame.py': `import os, signal, sys, threading, time, unittest
import pytest
${at('top')}
log = []

def broken():
    ${RAISE}

def setup_module():
    log.append("start")
    ${at('setup-module')}

def teardown_module():
    log.append("stop")
    ${at('teardown-module')}

${fixture(at, 'module', 'scope="module", autouse=True')}

${fixture(at, 'class', 'scope="class"')}

${fixture(at, 'function', '')}

def test_accepts_a_frame():
    assert len("frame") == 5

@pytest.mark.usefixtures("class_fixture")
class TestHub:
    @classmethod
    def setup_class(cls):
        log.append("start hub")
        ${at('setup-class')}

    @classmethod
    def teardown_class(cls):
        log.append("stop hub")
        ${at('teardown-class')}

    def setup_method(self):
        log.append("enter hub")
        ${at('setup-method')}

    def teardown_method(self):
        log.append("leave hub")
        ${at('teardown-method')}

    def test_opens_a_session(self):
        assert len("session") == 7

    def test_drops_an_empty_frame(self, function_fixture, request):
        assert len("") == 0
        ${at('body')}

    @pytest.mark.parametrize("size", [1, 2, 3])
    def test_reads_bytes(self, size):
        assert len(bytes(size)) == size
        if size == 2:
            log.append("second row")
            ${at('row')}

    def test_sends_a_ping(self):
        assert len("ping") == 4

class SocketTest(unittest.TestCase):
    @classmethod
    def tearDownClass(cls):
        log.append("stop socket")
        ${at('unittest-teardown-class')}

    def tearDown(self):
        log.append("leave socket")
        ${at('unittest-teardown')}

    def test_binds(self):
        self.assertEqual(len("bind"), 4)

    def test_steps(self):
        for step in [1, 2, 3]:
            with self.subTest(step=step):
                self.assertGreater(step, 0)
                ${at('subtest')}

def test_closes_at_the_end():
    assert len("end") == 3
`,
});

const hooks = (scope, ...places): Record<string, Fault> =>
  Object.fromEntries(places.map((at) => [at, { at, code: RAISE, scope }]));

/** A fault that ends the whole run. */
const fatal = (at, code, scope, unreached = []): Fault => ({ at, code, scope, unreached, spares: [] });
const endsInBody = (code) => fatal('body', code, ['drops'], ['rows', ...AFTER_ROWS]);

export const pytest: Runner = {
  name: 'pytest',
  version: 'pytest --version',
  files,
  tests: {
    accepts: 'tests/test_frame.py > test_accepts_a_frame',
    opens: 'tests/test_frame.py > TestHub > test_opens_a_session',
    drops: 'tests/test_frame.py > TestHub > test_drops_an_empty_frame',
    rows: 'tests/test_frame.py > TestHub > test_reads_bytes',
    pings: 'tests/test_frame.py > TestHub > test_sends_a_ping',
    binds: 'tests/test_frame.py > SocketTest > test_binds',
    steps: 'tests/test_frame.py > SocketTest > test_steps',
    closes: 'tests/test_frame.py > test_closes_at_the_end',
    earlier: 'tests/test_codec.py > test_encodes_text',
    later: 'tests/test_wire.py > test_counts_bytes',
  },
  bystanders: BYSTANDERS,
  commands: [
    {
      line: 'pytest --junitxml=reports/junit.xml',
      formats: {
        junit: {
          file: 'junit.xml',
          failure: JUNIT_FAILURE,
          blind: ['thread-exception', 'unraisable-exception'],
          vague: ['interrupt', 'pytest-exit', 'pytest-exit-in-row'],
        },
      },
    },
  ],
  strict: {
    line: 'pytest -W error::pytest.PytestUnhandledThreadExceptionWarning -W error::pytest.PytestUnraisableExceptionWarning --junitxml=reports/strict.xml',
    formats: { 'strict junit': { file: 'strict.xml', failure: JUNIT_FAILURE } },
  },
  faults: {
    body: { at: 'body', code: 'assert 1 == 2', scope: ['drops'] },
    row: { at: 'row', code: 'assert 1 == 2', scope: ['rows'] },
    subtest: { at: 'subtest', code: 'self.assertNotEqual(step, 2)', scope: ['steps'] },
    finalizer: { at: 'body', code: 'request.addfinalizer(broken)', scope: ['drops'] },
    'module-finalizer': { at: 'body', code: 'request.node.getparent(pytest.Module).addfinalizer(broken)', scope: FILE },
    ...hooks(['drops'], 'function-fixture-setup', 'function-fixture-teardown'),
    ...hooks(CLASS, 'setup-method', 'teardown-method', 'setup-class', 'teardown-class'),
    ...hooks(CLASS, 'class-fixture-setup', 'class-fixture-teardown'),
    ...hooks(UNITTEST, 'unittest-teardown', 'unittest-teardown-class'),
    ...hooks(FILE, 'setup-module', 'teardown-module', 'module-fixture-setup', 'module-fixture-teardown'),
    ...hooks(ALL, 'session-fixture-setup', 'session-fixture-teardown', 'conftest'),
    import: fatal('top', 'import missing', FILE),
    syntax: fatal('top', 'return None', FILE),
    'thread-exception': {
      at: 'body',
      code: 'thread = threading.Thread(target=broken); thread.start(); thread.join()',
      scope: ['drops'],
    },
    'unraisable-exception': {
      at: 'body',
      code: 'type("Leak", (), {"__del__": lambda _: broken()})()',
      scope: ['drops'],
    },
    'system-exit': { at: 'body', code: 'sys.exit(0)', scope: ['drops'] },
    sigkill: endsInBody('os.kill(os.getpid(), signal.SIGKILL)'),
    'exit-0': endsInBody('os._exit(0)'),
    'pytest-exit': endsInBody('pytest.exit("fault", returncode=0)'),
    'pytest-exit-in-row': fatal('row', 'pytest.exit("fault", returncode=0)', ['rows'], AFTER_ROWS),
    interrupt: endsInBody('raise KeyboardInterrupt'),
    'run-killed': endsInBody(`open("${STALLED}", "w").close(); time.sleep(60)`),
  },
};
