import { sha256 } from '../../files/hash.js';
import { formatJson } from '../../files/write.js';
import type { Finding, FindingCode } from '../../model/finding.js';
import { CONFIG_FILE } from '../../project/layout.js';
import { inRepository, type CheckFormat } from './format.js';

/** In a SARIF message, square brackets make a link and braces a placeholder. */
const plain = (text: string): string => text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

const titleOf = (code: FindingCode): string => code.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());

/** SARIF 2.1.0. What the baseline accepts is there too, as suppressed. */
export const sarif: CheckFormat = ({ findings, baselined }, context) => {
  const codes = [...new Set([...findings, ...baselined].map(({ code }) => code))];
  const resultOf = ({
    code,
    severity,
    message,
    remedy,
    id,
    test,
    label,
    rule,
    listed,
    file = CONFIG_FILE,
    line = 1,
    column,
  }: Finding): object => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    message: { text: plain(`${message} ${remedy}`) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: {
            uri: inRepository(file, context).split('/').map(encodeURIComponent).join('/'),
            uriBaseId: '%SRCROOT%',
          },
          region: { startLine: line, startColumn: column },
        },
      },
    ],
    partialFingerprints: {
      'specMatrix/v1': sha256(JSON.stringify([code, id ?? rule ?? [file, message], test, label, listed])),
    },
  });
  const suppressions = [{ kind: 'external', justification: 'The baseline accepts it.' }];
  const rules = codes.map((id) => ({ id, shortDescription: { text: titleOf(id) } }));
  return formatJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'spec-matrix', version: context.version, rules } },
        columnKind: 'utf16CodeUnits',
        results: [...findings.map(resultOf), ...baselined.map((finding) => ({ ...resultOf(finding), suppressions }))],
      },
    ],
  });
};
