import type { Command } from 'commander';
import type { Subject } from '../contract/catalog';
import type { ResultHandle } from '../contract/results';
import { withEngine, type Context } from './context';
import { printable, printJsonRows, printResults, textColumns, write } from './output';

const SUBJECT = 'NAME or NAME.COLUMN: a table, collection or file, or graph.LABEL.KEY';
const CHANGES = {
  add: 'put a tag on a dataset or a column, and create the tag if it is new',
  remove: 'take a tag off the place where it was put',
  stop: 'keep a tag from flowing through the step that writes a dataset or a column',
  resume: 'let a stopped tag flow again',
} as const;
const AUDIT_ROWS = 1_000_000;

function resolve({ engine }: Context, name: string): Promise<Subject> {
  return engine.call('catalog.resolve', { name, folder: process.cwd() });
}

function print({ engine, json }: Context, handle: ResultHandle): Promise<void> {
  return printResults(engine, [handle], json, handle);
}

async function printAudit({ engine, json }: Context): Promise<void> {
  const rows = (await engine.call('tag.audit', { limit: AUDIT_ROWS })).map(
    ({ at, action, tags, subject, destination = null }) => [
      new Date(at).toISOString(),
      action,
      tags.join(', '),
      subject,
      destination,
    ],
  );
  if (json)
    return printJsonRows(textColumns('time', 'action', 'tags', 'subject', 'destination'), rows);
  await write(rows.map((row) => `${printable(row.join('  ').trimEnd())}\n`).join(''));
}

export function addCatalogCommands(program: Command): void {
  program
    .command('lineage')
    .description('list what a dataset or a column was made from')
    .argument('<name>', SUBJECT)
    .option('--openlineage', 'print the run that last wrote it as OpenLineage events, one a line')
    .action((name: string, { openlineage }: { openlineage?: boolean }, command: Command) =>
      withEngine(command, async (context) => {
        const { engine, job, json } = context;
        const subject = await resolve(context, name);
        if (!openlineage)
          return print(context, await engine.call('catalog.ancestors', subject, job));
        const events = await engine.call('catalog.openLineage', { dataset: subject.dataset });
        return write(
          (json ? [events] : events).map((each) => `${JSON.stringify(each)}\n`).join(''),
        );
      }),
    );

  const tags = program
    .command('tag')
    .description('put tags on data, and find where they have flowed');
  for (const change of Object.keys(CHANGES) as (keyof typeof CHANGES)[]) {
    tags
      .command(change)
      .description(CHANGES[change])
      .argument('<tag>')
      .argument('<name>', SUBJECT)
      .action((tag: string, name: string, _: unknown, command: Command) =>
        withEngine(command, async (context) =>
          context.engine.call('tag.change', { ...(await resolve(context, name)), tag, change }),
        ),
      );
  }
  tags
    .command('find')
    .description('list everything that carries a tag')
    .argument('<tag>')
    .action((tag: string, _: unknown, command: Command) =>
      withEngine(command, async (context) =>
        print(context, await context.engine.call('tag.find', { tag }, context.job)),
      ),
    );
  tags
    .command('audit')
    .description('list the exports of tagged data and the changes to tags, the latest first')
    .action((_: unknown, command: Command) => withEngine(command, printAudit));
}
