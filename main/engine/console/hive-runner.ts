import { problemOf, SluiceError, withoutSpan } from '../../../operators/core/problem';
import type { ScriptReport } from '../../contract/tables';
import { datasetName, type TableName } from '../../languages/hive/catalog';
import {
  newHiveState,
  splitHiveScript,
  substituteVariables,
  type HiveState,
} from '../../languages/hive/script';
import { translateStatement } from '../../languages/hive/translate';
import type { Session } from '../../stores/tables/session';
import type { Resources } from '../resources';
import { runStatements, type Outcome } from './run-statements';
import { runTranslation } from './run-translation';

/** Each console's database and variables last as long as its connection. */
const states = new WeakMap<Session['connection'], HiveState>();

const namesOf = (tables: readonly TableName[]): string[] =>
  tables.filter(({ isTemporary }) => !isTemporary).map(datasetName);

const PLAINER: [sign: RegExp, message: string, hint?: string][] = [
  [
    /Invalid unicode/,
    'The file is not UTF-8 text.',
    `Name its encoding in TBLPROPERTIES, as in 'serialization.encoding' = 'ISO-8859-1'.`,
  ],
  [
    /unterminated quote/,
    'A quoted cell of the file does not end as it should.',
    `If the file writes a quote as \\", add 'escapeChar' = '\\\\' to SERDEPROPERTIES.`,
  ],
  [
    /Parser state machine/,
    'The file mixes line endings, or has a stray quote.',
    'sluice import shows the line.',
  ],
  [/Map keys must be unique/, 'A map has the same key twice.'],
];

/** Says in Hive's terms what DuckDB says in its own. */
function aboutStatement(error: unknown): never {
  const { code, message, hint } = problemOf(error);
  const ungrouped = /^Column "?(.*?)"? must appear in the GROUP BY/.exec(message)?.[1];
  if (ungrouped)
    throw new SluiceError(
      code,
      `${ungrouped} is neither in GROUP BY nor inside an aggregate.`,
      {},
      error,
    );
  const [, plain = message, advice] =
    PLAINER.find(([sign]) => sign.test(`${message} ${hint}`)) ?? [];
  const line = message.includes('CSV Error') ? hint?.split('\n', 1)[0] : undefined;
  throw new SluiceError(
    code,
    plain,
    { hint: [line, advice].filter(Boolean).join('\n') || undefined },
    error,
  );
}

async function runStatement(
  resources: Resources,
  session: Session,
  state: HiveState,
  written: string,
): Promise<Outcome> {
  const { workspace } = resources;
  const text = substituteVariables(written, state);
  const plan = await translateStatement(session, workspace, state, text).catch((error: unknown) => {
    // Places in the filled-in text are not places in what the user wrote.
    throw text === written ? error : withoutSpan(error);
  });
  const translation = { ...plan, reads: namesOf(plan.reads), targets: namesOf(plan.targets ?? []) };
  return runTranslation(
    resources,
    session,
    { language: 'hive', text, explain: aboutStatement },
    translation,
  );
}

export function runHive(
  resources: Resources,
  session: Session,
  script: string,
): Promise<ScriptReport> {
  const state = states.get(session.connection) ?? newHiveState();
  states.set(session.connection, state);
  return runStatements(resources.results, splitHiveScript(script), ({ text }) =>
    runStatement(resources, session, state, text),
  );
}
