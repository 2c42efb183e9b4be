import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { portKey } from '../../../operators/core/ports';
import type { Operator } from '../../../operators/core/process';
import { resolveWithoutInputs } from '../../../operators/core/settings';
import { FAILURE_PORT, type Source } from '../../../operators/core/stream-services';
import type { SourceDefinition } from '../../../operators/stream/source';
import { requireTrust } from '../../stores/workspace/trust';
import { keyOf, type Step } from '../planning/step';
import type { ProcessJob, ProcessSource } from '../planning/process-job';
import type { CachedTable, CacheEntry } from '../step-cache';
import type { Intake } from './intake';
import type { Layout } from './layout';
import { datasetOf, originOf, recordingOf } from './sample';
import { givesRows, placed, readMessages, usesNetwork } from './sources/read';
import { digestOf, replayRows } from './sources/replay';
import { Staging } from './staging';

/** A source of a stream that is about to run. */
export interface Inlet {
  operator: string;
  restarts: boolean;
  /** Names what it reads, for its position. */
  identity: string;
  /** The folder whose files it reads. */
  folder?: string;
  staging: Staging;
  out: Step;
  failure: Step;
  read(intake: Intake): Promise<void>;
}

/** Such a stream would find each malformed message by halving its batch. Checking first is quicker. */
function feedsExtractJson(layout: Layout, out: Step): boolean {
  return [...layout.flow].some(({ operator, inputs }) => {
    const { type, settings } = layout.process.nodes.get(operator)?.operator ?? {};
    return (
      inputs.includes(out) &&
      type === 'extract-json' &&
      settings?.column === 'message' &&
      settings.onBad !== 'missing'
    );
  });
}

export async function inletOf(
  job: ProcessJob,
  input: ProcessSource,
  layout: Layout,
  { id, settings }: Operator,
  definition: SourceDefinition,
): Promise<Inlet> {
  const { resources, session, planner, executor } = job;
  const { workspace } = resources;
  const stepOn = (port: string): Promise<Step> =>
    planner.stepAt({ side: 'outputs', key: portKey(id, port) });
  const [out, failure] = [await stepOn('out'), await stepOn(FAILURE_PORT)];
  const given = definition.sourceOf(
    resolveWithoutInputs(definition.settings, settings, input.process.parameters),
  );
  const source: Source = { ...given, isJson: given.isJson || feedsExtractJson(layout, out) };
  const feed = placed(workspace, source.feed, path.dirname(workspace.resolve(input.path)));
  if (usesNetwork(feed)) requireTrust(workspace.folder, 'use the network');
  // A topic is the same whichever of its brokers is asked, and a listener has no place to lose.
  const name =
    'topic' in feed
      ? feed.topic
      : feed.kind === 'http'
        ? ''
        : workspace.recorded(datasetOf(feed)).name;
  const common = {
    operator: id,
    restarts: source.restarts,
    identity: `${feed.kind} ${name}`,
    folder: 'folder' in feed ? feed.folder : undefined,
    out,
    failure,
  };
  if (feed.kind !== 'replay' || !givesRows(feed))
    return {
      ...common,
      staging: new Staging(source),
      read: (intake) => readMessages(feed, intake),
    };

  const load = await recordingOf(resources, feed);
  const key = keyOf('load', load.fingerprint ?? randomUUID());
  const entry = (await executor.load({ operator: id, key, load, isReadOnce: false })) as CacheEntry;
  const table = entry.tables.get('out') as CachedTable;
  const digest = await digestOf(session, table);
  return {
    ...common,
    staging: new Staging(source, { columns: table.columns, origin: originOf(feed) }),
    read: async (intake) => {
      entry.notices.forEach(intake.report);
      return replayRows(table, digest, feed, intake);
    },
  };
}
