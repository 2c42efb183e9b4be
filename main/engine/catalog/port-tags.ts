import path from 'node:path';
import { catalogue } from '../../../operators/catalogue';
import { sameName } from '../../../operators/core/columns';
import { isRecord } from '../../../operators/core/fields';
import { portKey } from '../../../operators/core/ports';
import { isCancelled } from '../../../operators/core/problem';
import type { Operator } from '../../../operators/core/process';
import { literal } from '../../../operators/core/sql';
import type { PortTags } from '../../contract/catalog';
import { readProcess } from '../../stores/workspace/process-files';
import type { Job } from '../job';
import { traceSteps } from '../planning/lineage';
import { ProcessJob, type ProcessSource } from '../planning/process-job';
import type { Step } from '../planning/step';
import type { Resources } from '../resources';
import { settingsOf, stepsOf, tablePart } from '../workflows/workflow';
import type { Catalog } from './catalog';
import { tagsCarried } from './result-tags';
import { exportsData, tablesWrittenBy, tagsNamedIn, type ComingTable } from './script-tags';

const STAYS_INSIDE = ['store', 'store-documents', 'store-nodes', 'store-relationships'];

interface Foreseen extends PortTags {
  coming: ComingTable[];
}

/** What is wrong with a process is for its check to report. */
function unlessCancelled(error: unknown): undefined {
  if (isCancelled(error)) throw error;
  return undefined;
}

async function ofTableOperators(
  catalog: Catalog,
  { planner, session }: ProcessJob,
): Promise<Foreseen> {
  const { process } = planner;
  const steps = new Map<string, Step>();
  const unplanned: Operator[] = [];
  for (const node of process.nodes.values()) {
    const { operator, ports } = node;
    for (const { id } of ports.outputs) {
      const key = portKey(operator.id, id);
      const step = await planner.stepAt({ side: 'outputs', key }).catch(unlessCancelled);
      if (step) steps.set(key, step);
      else if (process.isEnabled(node)) unplanned.push(operator);
    }
  }
  const sent = [
    ...planner.effects
      .filter(({ effect }) => ['file', 'remote'].includes(effect.target.kind))
      .map(({ effect, rows }) => ({
        destination: catalog.workspace.recorded(effect.target).name,
        rows,
      })),
    ...planner.serverWrites.map(({ operator, rows }) => ({
      destination: process.title(operator),
      rows,
    })),
  ];
  const traced = await traceSteps(session, catalog.workspace, [
    ...steps.values(),
    ...[...sent, ...planner.writes].map(({ rows }) => rows),
  ]);
  const tagsOf = (step: Step): string[] => {
    const { reads = [], columns } = traced.get(step) ?? {};
    return tagsCarried(catalog, reads, columns);
  };
  const outputs = [...steps]
    .map(([key, step]) => [key, tagsOf(step)] as const)
    .filter(([, tags]) => tags.length > 0);
  return {
    outputs: Object.fromEntries(outputs),
    coming: planner.writes.map(({ write, rows }) => ({ name: write.table, tags: tagsOf(rows) })),
    releases: [
      ...sent.map(({ destination, rows }) => ({ destination, tags: tagsOf(rows) })),
      // After a Pivot, say, the columns are not known until the run, so any tag might get there.
      ...unplanned
        .filter(({ type }) => catalogue.get(type)?.writes && !STAYS_INSIDE.includes(type))
        .map(({ id }) => ({
          destination: process.title(id),
          tags: outputs.flatMap(([, tags]) => tags),
        })),
    ],
  };
}

/** What the steps before have done, in this process and in those that run it. */
interface Earlier {
  files: Set<string>;
  coming: ComingTable[];
}

/** The tags on every output, and what a run would send out, by its steps and the processes that it runs too. */
export async function tagsOfPorts(
  catalog: Catalog,
  resources: Resources,
  source: ProcessSource,
  job: Job,
  earlier: Earlier = { files: new Set(), coming: [] },
): Promise<PortTags> {
  const file = catalog.workspace.resolve(source.path);
  if (catalog.notes.marks.length === 0 || earlier.files.has(file))
    return { outputs: {}, releases: [] };
  earlier.files.add(file);
  const { outputs, releases, coming } = await ProcessJob.with(
    resources,
    job,
    { ...source, process: tablePart(source.process) },
    'plan',
    (work) => ofTableOperators(catalog, work),
  );
  const { parameters } = source.process;
  for (const step of stepsOf(source.process)) {
    const { type, disabled, settings: written } = step.operator;
    if (disabled) continue;
    // A loop's parameter has no value yet.
    const settings = await Promise.resolve()
      .then(() => settingsOf(step, parameters))
      .catch(() => written);
    if (type === 'run-script') {
      const script = String(settings.script).replace(/%\{([^{}\s]*)\}/g, (whole, name: string) =>
        literal(String(parameters.find((each) => sameName(each.name, name))?.value ?? whole)),
      );
      const tags = tagsNamedIn(catalog, script, earlier.coming);
      if (exportsData(script)) releases.push({ destination: step.title, tags });
      earlier.coming.push(...tablesWrittenBy(script).map((name) => ({ name, tags })));
    }
    const attached = (Array.isArray(settings.attachments) ? settings.attachments : []).filter(
      isRecord,
    );
    if (type === 'send-email')
      releases.push({
        destination: String(settings.to),
        tags: attached.flatMap(({ table }) => [
          ...tagsCarried(catalog, [{ kind: 'table', name: String(table) }]),
          ...earlier.coming.flatMap(({ name, tags }) =>
            sameName(name, String(table)) ? tags : [],
          ),
        ]),
      });
    if (type !== 'run-process' || typeof settings.file !== 'string') continue;
    const inner = path.resolve(path.dirname(file), settings.file);
    if (!catalog.workspace.mayRead(inner)) continue;
    const process = await readProcess(inner).catch(unlessCancelled);
    if (process)
      releases.push(
        ...(await tagsOfPorts(catalog, resources, { path: inner, process }, job, earlier)).releases,
      );
  }
  earlier.coming.push(...coming);
  return { outputs, releases: releases.filter(({ tags }) => tags.length > 0) };
}
