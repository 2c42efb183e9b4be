// What the triggers of a table write, so that lineage and the cache follow them.
import { foldName, sameName } from '../../../operators/core/columns';
import type { Dataset } from '../../../operators/core/services';
import { codeTokens, nameOf } from '../../../operators/core/tokens';
import { wordOf } from '../../languages/sql/statement-write';
import { distinct } from '../../languages/sql/lineage/trace';
import type { Trigger, WriteRecord } from '../../stores/catalog/write-log';
import type { Session } from '../../stores/tables/session';
import type { Workspace } from '../../stores/workspace/workspace';
import { ConsoleLineage } from './console-lineage';

/** Only a plain statement tells which kind of change it made. Any other write may have made all. */
function mayFire({ table, event }: Trigger, { target, statement, action }: WriteRecord): boolean {
  if (action || target.kind !== 'table' || !sameName(target.name, table)) return false;
  const words = codeTokens(statement).map(wordOf);
  const [verb = '', next] = words;
  if (verb === 'ALTER') return false;
  const isPlain =
    /^(UPDATE|DELETE)$/.test(verb) ||
    (verb === 'INSERT' && next === 'INTO' && !words.includes('CONFLICT'));
  return !isPlain || verb === event;
}

async function writesOf(
  workspace: Workspace,
  session: Session,
  { table, sql }: Trigger,
  { origin, isRepeat }: WriteRecord,
): Promise<WriteRecord[]> {
  const tokens = codeTokens(sql);
  const words = tokens.map(wordOf);
  const each = words.findIndex((word, at) => word === 'EACH' && words[at - 1] === 'FOR');
  const source: Dataset = { kind: 'table', name: table };
  const aliases = tokens.slice(0, each).filter((_, at) => words[at - 1] === 'AS');
  const lineage = new ConsoleLineage(workspace);
  lineage.see(new Map(aliases.map((alias) => [foldName(nameOf(alias)), source])));
  const records: WriteRecord[] = [];
  const isByRow = words[each + 1] === 'ROW';
  await lineage.observe(
    session,
    sql.slice(tokens[each + 2]?.start).replace(/;\s*$/, ''),
    ({ target, reads, columns }) =>
      records.push({
        origin,
        language: 'sql',
        statement: sql,
        target,
        isRepeat,
        // No query names the NEW row.
        ...(isByRow ? { reads: distinct([source, ...reads]) } : { reads, columns }),
      }),
    async () => undefined,
  );
  return records;
}

/** The records, with those of the triggers that they set off. */
export async function withTriggeredWrites(
  workspace: Workspace,
  session: Session,
  triggers: Trigger[],
  records: WriteRecord[],
): Promise<WriteRecord[]> {
  const waiting = new Set(triggers);
  const follow = async (causes: WriteRecord[]): Promise<WriteRecord[]> => {
    const [before, after]: [WriteRecord[], WriteRecord[]] = [[], []];
    for (const cause of causes)
      for (const trigger of waiting) {
        if (!mayFire(trigger, cause) || !waiting.delete(trigger)) continue;
        // Deleted rows have the tags that their table had before.
        const side = trigger.event === 'DELETE' ? before : after;
        side.push(...(await follow(await writesOf(workspace, session, trigger, cause))));
      }
    return [...before, ...causes, ...after];
  };
  return follow(records);
}
