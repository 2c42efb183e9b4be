import { z } from 'zod';
import type { Column } from '../../operators/core/columns';
import {
  addressSchema,
  connectionSchema,
  type Connection,
  type ConnectionKind,
  type RemoteName,
} from '../../operators/core/connection';
import type { Problem } from '../../operators/core/problem';
import { returning } from './call';
import { scriptSchema, type ScriptReport } from './tables';

/** A saved connection's name. */
const connection = z.string().min(1);
const table = z.object({ schema: z.string().optional(), name: z.string() });

export interface RemoteTableInfo extends RemoteName {
  isView: boolean;
}

export const TEST_STEPS = { reach: 'Reach', signIn: 'Sign in', list: 'List', query: 'Query' };

export type TestStep = keyof typeof TEST_STEPS;

export function testStepsOf(kind: ConnectionKind): TestStep[] {
  return kind === 'smtp' ? ['reach', 'signIn'] : ['reach', 'signIn', 'list', 'query'];
}

/** The steps that passed and, if the next one failed, why. */
export interface TestReport {
  passed: { step: TestStep; found: string; milliseconds: number }[];
  problem?: Problem;
}

export const connectionCalls = {
  'connection.list': returning<Connection[]>()(z.object({})),
  'connection.save': returning<void>()(
    z.object({
      connection: connectionSchema,
      replacing: connection.optional(),
      password: z.string().optional(),
      /** Keep the password after Sluice quits, where there is a keychain. */
      lasting: z.boolean().optional(),
    }),
  ),
  'connection.remove': returning<void>()(z.object({ connection })),
  /** Opens no connection. */
  'connection.hasPassword': returning<boolean>()(z.object({ connection })),
  /** Without a password, uses the one that is kept for that address. */
  'connection.test': returning<TestReport>()(
    z.object({ address: addressSchema, password: z.string().optional() }),
  ),
  'connection.run': returning<ScriptReport>()(scriptSchema.extend({ connection })),
  'connection.close': returning<void>()(z.object({ console: z.string() })),
  'connection.tables': returning<RemoteTableInfo[]>()(z.object({ connection })),
  'connection.describe': returning<{
    columns: (Column & { declared: string })[];
    primaryKey: string[];
  }>()(z.object({ connection, table })),
};
