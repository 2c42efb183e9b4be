import type { DesktopCall, DesktopInput, DesktopOutput } from '../../main/contract/desktop';
import type { EngineCall, EngineInput, EngineOutput, JobEvent } from '../../main/contract/engine';
import type { Announcement, Bridge } from '../../main/contract/messages';
import type { ResultHandle } from '../../main/contract/results';
import { SluiceError } from '../../operators/core/problem';

export interface CallOptions {
  /** Cancels the work itself. The call still settles, and may have succeeded just in time. */
  signal?: AbortSignal;
  onEvent?: (event: JobEvent) => void;
}

interface Waiting extends CallOptions {
  resolve: (output: unknown) => void;
  reject: (error: SluiceError) => void;
}

const bridge = (window as unknown as { sluice: Bridge }).sluice;
const waiting = new Map<string, Waiting>();
const listeners = new Set<(announcement: Announcement) => void>();

bridge.listen((reply) => {
  if (!('id' in reply)) return listeners.forEach((listener) => listener(reply));
  const caller = waiting.get(reply.id);
  if (reply.kind === 'event') return caller?.onEvent?.(reply.event);
  waiting.delete(reply.id);
  if (reply.kind === 'done') caller?.resolve(reply.output);
  else caller?.reject(SluiceError.from(reply.problem));
});

function send(name: string, input: unknown, options: CallOptions = {}): Promise<unknown> {
  const id = crypto.randomUUID();
  const cancel = (): void => bridge.send({ kind: 'cancel', id });
  return new Promise((resolve, reject) => {
    waiting.set(id, { ...options, resolve, reject });
    bridge.send({ kind: 'call', id, name, input });
    if (options.signal?.aborted) cancel();
    options.signal?.addEventListener('abort', cancel);
  }).finally(() => options.signal?.removeEventListener('abort', cancel));
}

export function call<Name extends EngineCall>(
  name: Name,
  input: EngineInput<Name>,
  options?: CallOptions,
): Promise<EngineOutput<Name>> {
  return send(name, input, options) as Promise<EngineOutput<Name>>;
}

/** Tells the engine that the user chose these paths, so that even an untrusted workspace may use them. */
export function allow(access: 'read' | 'write', files: string[]): void {
  // Calls arrive in order. If this one fails, so does the one that needs it.
  call('workspace.allow', { files: files.filter(Boolean), access }).catch(() => undefined);
}

export async function desktop<Name extends DesktopCall>(
  name: Name,
  input: DesktopInput<Name>,
  options?: CallOptions,
): Promise<DesktopOutput<Name>> {
  const output = await send(name, input, options);
  if (name === 'desktop.chooseFiles') allow('read', output as string[]);
  return output as DesktopOutput<Name>;
}

export function onAnnouncement(listener: (announcement: Announcement) => void): void {
  listeners.add(listener);
}

export function release(handle: ResultHandle | undefined): void {
  // An engine that has stopped holds nothing any more.
  if (handle) call('result.release', { id: handle.id }).catch(() => undefined);
}

export function releaseAll(report: { outcomes: { handle?: ResultHandle }[] } | undefined): void {
  for (const { handle } of report?.outcomes ?? []) release(handle);
}

/** The path of a file that the user dropped. */
export function pathOf(file: File): string {
  const dropped = bridge.pathOf(file);
  allow('read', [dropped]);
  return dropped;
}
