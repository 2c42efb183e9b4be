import { catalogue } from '../../../operators/catalogue';
import type { OperatorDefinition } from '../../../operators/core/definition';
import type { RawSettings } from '../../../operators/core/fields';
import { ownerOf, portKey, splitPort } from '../../../operators/core/ports';
import { SluiceError } from '../../../operators/core/problem';
import type { Operator, Parameter, Process, Wire } from '../../../operators/core/process';
import { withoutPasswords } from '../../../operators/core/redaction';
import { resolveWithoutInputs } from '../../../operators/core/settings';
import { EACH } from '../../../operators/core/steps';
import { portsOf, titleOf } from '../../../operators/core/wiring';
import { quoted } from '../../../operators/core/wording';
import { cycle } from '../planning/flat-process';

export interface WorkflowStep {
  id: string;
  title: string;
  operator: Operator;
  definition: OperatorDefinition;
  /** The outputs that it waits for. */
  after: { step: WorkflowStep; port: string }[];
  /** The innermost loop that repeats it. */
  loop?: WorkflowStep;
  /** Steps that follow one another in a line share a number. */
  branch: number;
}

/** One from a newer Sluice is left for the planner to refuse. */
function isStep({ type, version }: Operator): boolean {
  const definition = catalogue.get(type);
  return !!definition?.perform && version <= definition.version;
}

export const isWorkflow = ({ operators }: Process): boolean => operators.some(isStep);

/** The process without its steps: the table operators that run once those have succeeded. */
export function tablePart(process: Process): Process {
  const steps = new Set(process.operators.filter(isStep).map(({ id }) => id));
  return {
    ...process,
    operators: process.operators.filter(({ id }) => !steps.has(id)),
    wires: process.wires.filter(
      ({ from, to }) => !steps.has(ownerOf(from)) && !steps.has(ownerOf(to)),
    ),
  };
}

function connect(process: Process, steps: Map<string, WorkflowStep>, { from, to }: Wire): void {
  const [source, target] = [steps.get(ownerOf(from)), steps.get(ownerOf(to))];
  const has = (step: WorkflowStep, side: 'inputs' | 'outputs', key: string): boolean =>
    portsOf(step.operator, process, catalogue)[side].some(({ id }) => portKey(step.id, id) === key);
  if (source && target && has(source, 'outputs', from) && has(target, 'inputs', to))
    target.after.push({ step: source, port: splitPort(from).port });
  else if (source ?? target)
    throw new SluiceError(
      'bad-wire',
      `The wire from ${from} to ${to} does not join two steps’ ports.`,
      { operator: (target ?? source)?.id },
    );
}

function inOrder(steps: WorkflowStep[]): WorkflowStep[] {
  const ordered = new Set<WorkflowStep>();
  for (let waiting = steps; waiting.length > 0;) {
    for (const step of waiting)
      if (step.after.every((each) => ordered.has(each.step))) ordered.add(step);
    const rest = waiting.filter((step) => !ordered.has(step));
    if (rest.length === waiting.length) throw cycle(rest[0]?.id);
    waiting = rest;
  }
  return [...ordered];
}

/** A workflow's steps, each after those that it waits for. */
export function stepsOf(process: Process): WorkflowStep[] {
  const steps = new Map(
    process.operators.filter(isStep).map((operator): [string, WorkflowStep] => [
      operator.id,
      {
        id: operator.id,
        title: titleOf(operator, catalogue),
        operator,
        definition: catalogue.get(operator.type) as OperatorDefinition,
        after: [],
        branch: 0,
      },
    ]),
  );
  for (const wire of process.wires) connect(process, steps, wire);
  const ordered = inOrder([...steps.values()]);
  const continued = new Set<WorkflowStep>();
  let branches = 0;
  for (const step of ordered) {
    const loops = new Set(
      step.after.map(({ step: before, port }) => (port === EACH ? before : before.loop)),
    );
    if (loops.size > 1)
      throw new SluiceError('bad-wire', 'It waits for steps both inside and outside a loop.', {
        operator: step.id,
        hint: `To go on after a loop, wire from its ${quoted('done')}.`,
      });
    [step.loop] = loops;
    const [line] = step.after
      .map((each) => each.step)
      .filter((each) => !continued.has(each))
      .toSorted((a, b) => a.branch - b.branch);
    const isInLoop = line !== undefined && line === step.loop;
    step.branch = line && !isInLoop ? line.branch : branches++;
    if (line && !isInLoop) continued.add(line);
  }
  return ordered;
}

/** Of two parameters with one name, the first counts. */
export function settingsOf(
  { definition, operator }: WorkflowStep,
  parameters: Parameter[],
): RawSettings {
  return resolveWithoutInputs(definition.settings, operator.settings, parameters);
}

export const errorParameter = (value: string): Parameter => ({
  name: 'error',
  type: 'text',
  value,
});

/** An operator as it may be kept: a password typed into its script stays in the window only. */
export function keepable(operator: Operator): Operator {
  const { script } = operator.settings;
  return isStep(operator) && typeof script === 'string'
    ? { ...operator, settings: { ...operator.settings, script: withoutPasswords(script) } }
    : operator;
}

export function keepableProcess(process: Process): Process {
  return { ...process, operators: process.operators.map(keepable) };
}
