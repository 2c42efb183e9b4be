import { connect, isIP, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import { Kafka, logLevel, type ISocketFactory } from 'kafkajs';
import { isThisComputer } from '../../../operators/core/connection';
import {
  messageOf,
  notice,
  SluiceError,
  warning,
  type Problem,
} from '../../../operators/core/problem';
import type { KafkaTopic } from '../../../operators/core/stream-services';
import { untilCancelled } from '../../../operators/core/waiting';
import { quoted } from '../../../operators/core/wording';
import { rootOf } from '../failures';

const ANSWER_MS = 10_000;
const RETRY_MS = 1000;
/** We retry ourselves, so that the user hears of it and can stop it. */
export const FEW_RETRIES = { retries: 2, initialRetryTime: 100 };

export interface Caller {
  signal: AbortSignal;
  report: (problem: Problem) => void;
}

export interface Client {
  kafka: Kafka;
  /** Cuts every connection for good. A goodbye to a silent broker would wait out its time-outs. */
  hangUp: () => void;
}

export function clientOf({ brokers, tls }: KafkaTopic): Client {
  const sockets = new Set<Socket>();
  let isOver = false;
  // Decided for each address, since a broker on this computer may name others that are not.
  const socketFactory: ISocketFactory = ({ host, port, onConnect }) => {
    if (isOver) throw new Error('Hung up.');
    const socket =
      tls === 'off' || isThisComputer(host)
        ? connect({ host, port }, onConnect)
        : connectTls({ host, port, servername: isIP(host) ? undefined : host }, onConnect);
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    return socket;
  };
  const kafka = new Kafka({
    clientId: 'sluice',
    brokers,
    socketFactory,
    connectionTimeout: ANSWER_MS / 2,
    requestTimeout: ANSWER_MS,
    retry: FEW_RETRIES,
    logLevel: logLevel.NOTHING,
  });
  const hangUp = (): void => {
    isOver = true;
    for (const socket of sockets) socket.destroy(new Error('Hung up.'));
  };
  return { kafka, hangUp };
}

export function silence(): Error {
  return Object.assign(new Error(`No answer in ${ANSWER_MS / 1000} s.`), { retriable: true });
}

/** Whether waiting could help: it does for a lost connection, not for a message that is too large. */
function mayPass(error: unknown): boolean {
  return (rootOf(error) as { retriable?: boolean }).retriable === true;
}

function explained(error: unknown, { brokers, topic }: KafkaTopic): SluiceError {
  if (error instanceof SluiceError) return error;
  const root = rootOf(error);
  if ((root as { type?: string }).type === 'UNKNOWN_TOPIC_OR_PARTITION')
    return new SluiceError('missing-topic', `The broker has no topic ${quoted(topic)}.`, {
      setting: ['topic'],
    });
  return new SluiceError('kafka-failed', `Kafka at ${brokers.join(', ')}: ${messageOf(root)}`, {
    hint: mayPass(error) ? 'Check that the broker is running, its port, and TLS.' : undefined,
  });
}

/** A broker that was never there is a mistake. One that goes away is waited for. */
export class Patience {
  private hasAnswered = false;
  private isAway = false;

  constructor(
    private readonly topic: KafkaTopic,
    private readonly caller: Caller,
  ) {}

  answered(): void {
    if (this.isAway) this.caller.report(notice('broker-back', 'The broker is back.'));
    [this.hasAnswered, this.isAway] = [true, false];
  }

  /** Tries `work` until it succeeds, or until the caller stops: then it gives false at once. */
  async persist(work: () => Promise<unknown>): Promise<boolean> {
    const { signal, report } = this.caller;
    while (!signal.aborted) {
      try {
        await untilCancelled(work(), signal);
        return true;
      } catch (error) {
        if (signal.aborted) break;
        const explanation = explained(error, this.topic);
        if (!this.hasAnswered || !mayPass(error)) throw explanation;
        if (!this.isAway)
          report(
            warning('broker-away', 'The broker does not answer. Sluice keeps trying.', {
              hint: explanation.message,
            }),
          );
        this.isAway = true;
        await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
    return false;
  }
}
