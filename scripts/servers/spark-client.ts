import { auth, connections, HiveClient, thrift } from 'hive-driver';
import { HOST } from './launch';
import { startSparkServer } from './spark';

/** A real Spark behind HiveServer2, on this machine, for tests and benchmarks to compare with. */
export interface Spark {
  port: number;
  /** Runs a statement. Values come as Thrift has them: decimals, dates and arrays as text. */
  query(sql: string): Promise<unknown[][]>;
  stop(): Promise<void>;
}

type ThriftColumn = Record<string, { values: unknown[]; nulls: Buffer } | null>;

function valuesOf(column: ThriftColumn): unknown[] {
  const { values = [], nulls = Buffer.alloc(0) } = Object.values(column).find(Boolean) ?? {};
  return values.map((value, at) => {
    if ((nulls[at >> 3] ?? 0) & (1 << (at & 7))) return null;
    if (!column.i64Val) return value;
    const { buffer, offset } = value as { buffer: Buffer; offset: number };
    const exact = buffer.readBigInt64BE(offset);
    return Number.isSafeInteger(Number(exact)) ? Number(exact) : String(exact);
  });
}

/** A client that shares no code with Sluice's own. */
export async function sparkClient(port: number): Promise<Pick<Spark, 'query'> & { close(): void }> {
  const { TCLIService, TCLIService_types: types } = thrift;
  const client = await new HiveClient(TCLIService, types).connect(
    { host: HOST, port },
    new connections.TcpConnection(),
    new auth.PlainTcpAuthentication(),
  );
  client.on('error', () => undefined);
  const session = await client.openSession({
    client_protocol: types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10,
  });
  const query = async (sql: string): Promise<unknown[][]> => {
    const operation = await session.executeStatement(sql, { runAsync: false });
    operation.setMaxRows(100_000);
    await operation.status(false);
    await operation.fetch();
    const columns = ((operation.getData()[0]?.columns ?? []) as unknown as ThriftColumn[]).map(
      valuesOf,
    );
    await operation.close();
    return (columns[0] ?? []).map((_, row) => columns.map((column) => column[row]));
  };
  return { query, close: () => client.close() };
}

export async function startSpark(): Promise<Spark> {
  const server = await startSparkServer();
  const { port } = server.address;
  const client = await sparkClient(port);
  return { port, query: client.query, stop: () => (client.close(), server.stop()) };
}
