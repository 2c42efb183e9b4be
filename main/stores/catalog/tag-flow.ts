import { createHash } from 'node:crypto';
import type { Dataset } from '../../../operators/core/services';
import { keyOf, type Entity, type LineageGraph, type State } from './lineage-graph';
import { linksOf, overlaps, type Link } from './links';
import type { Notes, Place } from './notes';
import type { Recipe } from './read-log';

/** A tag on a dataset or, with `column`, on one of its columns. */
export interface Placed {
  tag: string;
  column?: string;
  /** Where the user put it. */
  origin: { dataset: Dataset; column?: string };
  isOwn?: boolean;
  isStopped?: boolean;
}

const NONE: Placed[] = [];

/** Tells a step from a changed one. A process's SQL names cached tables, which differ from run to run. */
export function digestOf({
  origin,
  language,
  statement,
  columns,
}: Pick<Recipe, 'origin' | 'language' | 'statement' | 'columns'>): string {
  const text = JSON.stringify([language === 'process' ? origin : statement, columns]);
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** A note's place under today's names. */
export function placeNow<Note extends Place>(graph: LineageGraph, note: Note): Note {
  const dataset = graph.datasetNow(note.dataset, note.asOf);
  const column =
    note.column && (graph.find(dataset)?.columnNow(note.column, note.asOf) ?? note.column);
  return { ...note, dataset, column };
}

export function byDataset<Note extends Place>(
  graph: LineageGraph,
  notes: Note[],
): Map<string, Note[]> {
  const groups = new Map<string, Note[]>();
  for (const note of notes.map((each) => placeNow(graph, each))) {
    const group = groups.get(keyOf(note.dataset)) ?? [];
    groups.set(keyOf(note.dataset), group);
    group.push(note);
  }
  return groups;
}

export function tagNames(placed: Placed[]): string[] {
  return [...new Set(placed.filter(({ isStopped }) => !isStopped).map(({ tag }) => tag))];
}

/** The tags that a column carries, those of its whole dataset included. Without one: all. */
export function covering(entity: Entity, placed: Placed[], column?: string): Placed[] {
  return placed.filter((each) => !column || !each.column || overlaps(entity, each.column, column));
}

/** The first of each tag in each place, unless only a later one is flowing. */
function distinct(placed: Placed[]): Placed[] {
  const found = new Map<string, Placed>();
  for (const each of placed) {
    const key = `${each.tag}\0${each.column?.toLowerCase() ?? ''}`;
    const earlier = found.get(key);
    if (!earlier || (earlier.isStopped && !each.isStopped)) found.set(key, each);
  }
  return [...found.values()];
}

/** Works out where tags have flowed. It holds until the notes change or something is renamed. */
export class TagFlow {
  private readonly known = new WeakMap<State, Placed[]>();
  private readonly marks: Map<string, Notes['marks']>;
  private readonly stops: Map<string, Notes['stops']>;

  constructor(
    private readonly graph: LineageGraph,
    notes: Notes,
  ) {
    this.marks = byDataset(graph, notes.marks);
    this.stops = byDataset(graph, notes.stops);
  }

  of(entity: Entity): Placed[] {
    return this.at(this.graph.current(entity));
  }

  /** What these links carry, placed on the columns that they lead to. */
  along(links: Link[]): Placed[] {
    return distinct(
      links.flatMap(({ source, from, to, masked }) =>
        masked
          ? NONE
          : covering(source.entity, this.at(source), from)
              .filter(({ isStopped }) => !isStopped)
              .map(({ tag, origin }) => ({ tag, column: to, origin })),
      ),
    );
  }

  /** What a write itself brought. */
  brought(state: State): Placed[] {
    const { entity, write, sources } = state;
    if (!write || [...sources.values()].every((source) => this.at(source).length === 0))
      return NONE;
    const stops = (this.stops.get(keyOf(entity.dataset)) ?? []).filter(({ steps }) =>
      steps.includes(digestOf(write.recipe)),
    );
    return this.along(linksOf(state)).map((placed) => ({
      ...placed,
      isStopped: stops.some(
        ({ tag, column }) =>
          tag === placed.tag && (!column || column.toLowerCase() === placed.column?.toLowerCase()),
      ),
    }));
  }

  /** Keeps its own stack, since a table that is appended to daily is a very long chain. */
  private at(wanted: State): Placed[] {
    if (this.marks.size === 0) return NONE;
    const pending = [wanted];
    for (let state = pending.at(-1); state; state = pending.at(-1)) {
      if (this.known.has(state)) {
        pending.pop();
        continue;
      }
      const needed = [...state.sources.values(), ...(state.previous ? [state.previous] : [])];
      const unknown = needed.filter((each) => !this.known.has(each));
      if (unknown.length > 0) pending.push(...unknown);
      else this.known.set(state, this.workOut(state));
    }
    return this.known.get(wanted) ?? NONE;
  }

  private workOut(state: State): Placed[] {
    const own = (this.marks.get(keyOf(state.entity.dataset)) ?? []).map(
      ({ tag, dataset, column }) => ({ tag, column, origin: { dataset, column }, isOwn: true }),
    );
    const kept = state.previous ? this.at(state.previous) : NONE;
    const all = [...own, ...kept, ...this.brought(state)];
    return all.length === 0 ? NONE : distinct(all);
  }
}
