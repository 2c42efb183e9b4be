import type { Column } from '../../operators/core/columns';
import { notice, SluiceError, warning, type Problem } from '../../operators/core/problem';
import type { SqlSession } from '../../operators/core/services';
import { counted, formatCount, quoted } from '../../operators/core/wording';
import { createTable } from './temporary-tables';

export const REJECT_COLUMNS: Column[] = [
  { name: 'place', type: 'VARCHAR' },
  { name: 'reason', type: 'VARCHAR' },
  { name: 'text', type: 'VARCHAR' },
];

export interface Reject {
  place: string;
  reason: string;
  text: string;
}

export function wrongEncoding(detail: string): SluiceError {
  return new SluiceError('wrong-encoding', detail, {
    hint: 'Name its encoding. Excel in Western Europe and the Americas saves windows-1252.',
    setting: ['encoding'],
    fixes: [
      { kind: 'set', label: 'Read as windows-1252', setting: ['encoding'], value: 'windows-1252' },
    ],
  });
}

export function rejectedRows({ place, reason, text }: Reject, count: number): SluiceError {
  const others = count > 1 ? ` ${counted(count - 1, 'more row')} cannot be read either.` : '';
  return new SluiceError('rejected-rows', `at ${place}, ${reason}: ${quoted(text)}.${others}`, {
    hint: 'Correct the file, or choose to skip unreadable rows.',
    fixes: [{ kind: 'set', label: 'Skip and list them', setting: ['onReject'], value: 'skip' }],
  });
}

export function createRejects(session: SqlSession, table: string): Promise<void> {
  const definitions = REJECT_COLUMNS.map(({ name, type }) => `${name} ${type}`);
  return session.run(`${createTable(table)} (${definitions.join(', ')})`);
}

export function receipt(kept: number, rejected: number): Problem {
  const message = `Read ${counted(kept + rejected, 'row')}: ${formatCount(kept)} kept, ${formatCount(rejected)} rejected.`;
  return rejected ? warning('receipt', message) : notice('receipt', message);
}

export const BLANK_ROWS = notice('blank-rows', 'Skipped blank rows.');
