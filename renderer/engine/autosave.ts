import type { z } from 'zod';
import { create, type StoreApi } from 'zustand';
import { problemOf, SluiceError } from '../../operators/core/problem';
import { Turns } from '../../operators/core/waiting';
import { call } from './client';

const QUIET_MS = 300;
const RETRY_MS = 3000;

export const useSaving = create<{ isPending: boolean; failure?: string }>(() => ({
  isPending: false,
}));

const pending = new Map<string, () => Promise<void>>();
const saves = new Turns();
let timer: number | undefined;

async function savePending(): Promise<void> {
  let failure: string | undefined;
  for (const [key, save] of new Map(pending)) {
    try {
      await save();
      if (pending.get(key) === save) pending.delete(key);
    } catch (error) {
      failure = problemOf(error).message;
    }
  }
  useSaving.setState({ isPending: pending.size > 0, failure });
  if (failure) timer ??= window.setTimeout(() => void saveNow(), RETRY_MS);
}

/** Saves all that is waiting. Resolves to the reason, if something could not be saved. */
export async function saveNow(): Promise<string | undefined> {
  clearTimeout(timer);
  timer = undefined;
  await saves.take(savePending);
  return useSaving.getState().failure;
}

/** Call before whatever would lose an edit that is not saved. */
export async function saveFirst(): Promise<void> {
  const failure = await saveNow();
  if (failure)
    throw new SluiceError('not-saved', `Your latest edits are not saved yet: ${failure}`);
}

/** Saves soon. A later save under the same key replaces one that is still waiting. */
export function saveSoon(key: string, save: () => Promise<void>): void {
  pending.set(key, save);
  useSaving.setState({ isPending: true });
  timer ??= window.setTimeout(() => void saveNow(), QUIET_MS);
}

export function isUnsaved(key: string): boolean {
  return pending.has(key);
}

/** Gives what the workspace holds under `name`, and keeps that part of the store saved from now on. */
export async function remembered<State, Saved>(
  name: string,
  schema: z.ZodType<Saved>,
  store: StoreApi<State>,
  partOf: (state: State) => Saved,
): Promise<Saved | undefined> {
  const saved = await call('state.read', { name });
  let last = JSON.stringify(saved);
  store.subscribe((state) => {
    const value = partOf(state);
    const text = JSON.stringify(value);
    if (text !== last) saveSoon(`state ${name}`, () => call('state.write', { name, value }));
    last = text;
  });
  return schema.safeParse(saved).data;
}
