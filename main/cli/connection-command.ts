import path from 'node:path';
import { Option, type Command } from 'commander';
import { sameName } from '../../operators/core/columns';
import { placeOf, TLS_MODES, type TlsMode } from '../../operators/core/connection';
import { parseConnectionUrl } from '../../operators/core/connection-url';
import { SluiceError } from '../../operators/core/problem';
import { formatDuration, listed, quoted } from '../../operators/core/wording';
import { TEST_STEPS, testStepsOf } from '../contract/connections';
import { withEngine, type Context } from './context';
import { printable, printJsonRows, textColumns, write } from './output';
import { PASSWORD_FILE } from './passwords';
import { describeProblem, Reported } from './problems';

interface AddOptions {
  user?: string;
  tls?: TlsMode;
  caFile?: string;
  replace?: boolean;
}

async function printRows({ json }: Context, names: string[], rows: string[][]): Promise<void> {
  if (json) return printJsonRows(textColumns(...names), rows);
  const texts = rows.map((row) => row.map(printable));
  const widths = names.map((_, at) => Math.max(...texts.map((row) => row[at]?.length ?? 0)));
  for (const row of texts)
    await write(
      `${row
        .map((text, at) => text.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd()}\n`,
    );
}

async function add(
  { engine }: Context,
  name: string,
  url: string,
  options: AddOptions,
): Promise<void> {
  const { address, password, ignored } = parseConnectionUrl(url);
  const { replace, ...flags } = options;
  const connection = { name, ...address, ...flags };
  connection.caFile &&= path.resolve(connection.caFile);
  if (connection.kind === 'sqlite') connection.database &&= path.resolve(connection.database);
  await engine.call('connection.save', { connection, replacing: replace ? name : undefined });
  if (ignored.length > 0) console.error(printable(`Left out the options ${listed(ignored)}.`));
  if (password)
    console.error(
      'The password was not saved: give it each time in SLUICE_PASSWORD, in a file or at the prompt.',
    );
  console.error(printable(`Added ${quoted(name)}: ${placeOf(connection)}`));
}

async function test(context: Context, name: string): Promise<void> {
  const { engine, job } = context;
  const address = (await engine.call('connection.list', {})).find((each) =>
    sameName(each.name, name),
  );
  if (!address)
    throw new SluiceError('missing-connection', `There is no connection ${quoted(name)}.`);
  const { passed, problem } = await engine.call('connection.test', { address }, job);
  const rows = testStepsOf(address.kind).map((id, at) => {
    const title = TEST_STEPS[id];
    const step = passed[at];
    if (step) return [title, 'ok', `${step.found} (${formatDuration(step.milliseconds)})`];
    return [title, at === passed.length ? 'failed' : 'not tried', ''];
  });
  await printRows(context, ['step', 'outcome', 'found'], rows);
  if (problem) throw new Reported(describeProblem(problem));
}

export function addConnectionCommand(program: Command): void {
  const group = program.command('connection').description('manage the connections to databases');
  group
    .command('add')
    .description('save a connection, without its password')
    .argument('<name>')
    .argument('<url>', 'such as jdbc:postgresql://host:5432/database')
    .option('--user <name>')
    .addOption(
      new Option('--tls <mode>', 'auto verifies, except to this computer').choices(
        Object.keys(TLS_MODES),
      ),
    )
    .option('--ca-file <file>', 'the authority that signed the server’s certificate')
    .option('--replace', 'in place of a connection of that name')
    .action((name: string, url: string, options: AddOptions, command: Command) =>
      withEngine(command, (context) => add(context, name, url, options)),
    );
  group
    .command('list')
    .description('list the saved connections')
    .action((_options: object, command: Command) =>
      withEngine(command, async (context) => {
        const all = await context.engine.call('connection.list', {});
        const rows = all.map((each) => [each.name, each.kind, placeOf(each)]);
        await printRows(context, ['name', 'kind', 'place'], rows);
      }),
    );
  group
    .command('test')
    .description('reach the server, sign in, list its tables and run a query')
    .argument('<name>')
    .option(...PASSWORD_FILE)
    .action((name: string, _options: object, command: Command) =>
      withEngine(command, (context) => test(context, name)),
    );
  group
    .command('remove')
    .description('forget a connection')
    .argument('<name>')
    .action((connection: string, _options: object, command: Command) =>
      withEngine(command, ({ engine }) => engine.call('connection.remove', { connection })),
    );
}
