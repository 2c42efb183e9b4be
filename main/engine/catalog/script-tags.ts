import { foldName } from '../../../operators/core/columns';
import type { Dataset } from '../../../operators/core/services';
import { codeTokens, splitStatements } from '../../../operators/core/tokens';
import { sideEffectOf } from '../../languages/sql/side-effect';
import { copiesToComputedFile } from '../../languages/sql/lineage/computed-files';
import { effectOf } from '../../languages/sql/statement-effect';
import { tableNameOf } from '../../languages/sql/statement-write';
import { tagNames } from '../../stores/catalog/tag-flow';
import type { Catalog } from './catalog';

/** A table that a run has yet to write. */
export interface ComingTable {
  name: string;
  tags: string[];
}

const SQOOP_EXPORT = /(^|sqoop[\s-]+)export\s/im;

const sendsAll = (statement: string): boolean =>
  !!sideEffectOf(statement)?.kind.endsWith('-database');

export function exportsData(script: string): boolean {
  return (
    SQOOP_EXPORT.test(script) ||
    splitStatements(script).some(({ text }) => {
      const plain = text.replace(/^PREPARE\s+\S+\s+AS\s+/i, '');
      return sendsAll(plain) || effectOf(plain).kind === 'export' || copiesToComputedFile(plain);
    })
  );
}

/** The tables that a script in SQL or HiveQL fills. */
export function tablesWrittenBy(script: string): string[] {
  return splitStatements(script).flatMap(({ text }) => {
    const effect = effectOf(
      text.replace(/\bINSERT\s+(?:INTO|OVERWRITE)\s+TABLE\b/i, 'INSERT INTO').replaceAll('`', '"'),
    );
    return effect.kind === 'write' ? effect.target.join('.') : [];
  });
}

/** The tags of every dataset that a script names, among them tables that are `coming` with these tags. */
export function tagsNamedIn(
  { graph, flow }: Catalog,
  script: string,
  coming: ComingTable[] = [],
): string[] {
  const isAll = splitStatements(script).some(({ text }) => sendsAll(text));
  const words = new Set(
    // Sqoop's flags would pass for SQL's comments.
    codeTokens(SQOOP_EXPORT.test(script) ? script.replaceAll('--', ' ') : script)
      .flatMap((token) => tableNameOf(token).split(/[/\\.]/))
      .map(foldName),
  );
  const isNamed = ({ kind, name }: Dataset): boolean => {
    if (kind !== 'table' && kind !== 'collection' && kind !== 'file') return false;
    const last = kind === 'file' ? /([^/\\.]+)[^/\\]*$/.exec(name)?.[1] : name.split('.').at(-1);
    return (isAll && kind === 'table') || words.has(foldName(last ?? ''));
  };
  const named = [...graph.entities.values()].filter(
    ({ dataset, isDropped }) => !isDropped && isNamed(dataset),
  );
  const later = coming.filter(({ name }) => isNamed({ kind: 'table', name }));
  return [
    ...new Set([
      ...tagNames(named.flatMap((entity) => flow.of(entity))),
      ...later.flatMap(({ tags }) => tags),
    ]),
  ];
}

/**
 * The tags that a script might send out. It may make what it exports, so its columns cannot be
 * traced before it runs: every dataset that it names counts.
 */
export function tagsOfScript(catalog: Catalog, script: string): string[] {
  return catalog.notes.marks.length > 0 && exportsData(script) ? tagsNamedIn(catalog, script) : [];
}
