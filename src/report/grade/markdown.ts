import type { FixPack } from '../../grade/fix-packs.js';
import type { Scores } from '../../grade/grade.js';
import type { Grade } from '../../grade/grade-matrix.js';
import { markdownProse, markdownText, markdownUrl } from '../markdown/escape.js';
import { webAddress } from '../presentation.js';
import {
  apartText,
  claimed,
  complianceSum,
  gainText,
  maturitySum,
  maturityText,
  profileText,
  sizeText,
} from './wording.js';

export function scoresAsMarkdown(scores: Scores): string {
  const profile = profileText(scores);
  return [
    `- **Compliance: ${scores.compliance}**${claimed(scores)}. ${complianceSum(scores)}`,
    `- **Maturity: ${maturityText(scores)}**${claimed(scores)}. ${maturitySum(scores)}; ${apartText(scores)}`,
    `- **Badge: \`${scores.badge}\`**${claimed(scores)}. ${scores.notice}`,
    ...(profile ? [`- **Profile** ${profile}`] : []),
    '',
  ].join('\n');
}

/** A task list, ready to be an issue. */
export function packAsMarkdown(pack: FixPack, scores: Scores): string {
  const items = pack.items.map(({ id, level, text, url, problems }) => {
    const address = webAddress(url);
    const name = id && (address ? `[\`${id}\`](${markdownUrl(address)})` : `\`${id}\``);
    return `- [ ] ${name ? `${name} **${level}** ` : ''}${markdownProse(text)}\n${problems.map((problem) => `  - ${markdownProse(problem)}\n`).join('')}`;
  });
  return `## ${markdownText(pack.title)}\n\n${sizeText(pack)}; ${gainText(pack)} points of maturity${claimed(scores)}. ${markdownProse(pack.advice)}\n\n${items.join('')}`;
}

export function gradeAsMarkdown(grade: Grade): string {
  return [
    `# Grade of ${markdownText(grade.title)}\n`,
    scoresAsMarkdown(grade),
    ...grade.fixPacks.map((pack) => packAsMarkdown(pack, grade)),
  ].join('\n');
}
