import type { ResultHandle } from '../../main/contract/results';
import { notice } from '../../operators/core/problem';
import { counted } from '../../operators/core/wording';
import { mayRelease } from '../catalog/ask-first';
import { showProgress } from '../documents/show-progress';
import { allow, call, desktop } from '../engine/client';
import { toast } from '../ui/overlay-store';

export async function exportResult(
  { id, rows }: ResultHandle,
  format: string,
  label: string,
  name = 'result',
): Promise<void> {
  if (!(await mayRelease('Export', (await call('tag.ofResult', { id })).flat()))) return;
  const filters = [{ name: label, extensions: [format] }];
  const chosen = await desktop('desktop.chooseSavePath', { name: `${name}.${format}`, filters });
  if (!chosen) return;
  // The system's dialog has confirmed replacing the file only under the name that it gave.
  const hasExtension = /\.(csv|tsv|txt|xlsx|jsonl?|ndjson|parquet|avro|sqlite3?|db)(\.gz)?$/i.test(
    chosen,
  );
  const settings = hasExtension
    ? { file: chosen, ifExists: 'replace' }
    : { file: `${chosen}.${format}` };
  allow('write', [settings.file]);
  // No bar: the engine's progress is full long before a large workbook is written.
  const notices = await showProgress(`Exporting ${counted(rows, 'row')}`, ({ signal }) =>
    call('result.export', { id, settings }, { signal }),
  );
  const messages = notices.map(({ message }) => message);
  toast(notice('exported', messages.at(-1) ?? '', { hint: messages.slice(0, -1).join('\n') }));
}
