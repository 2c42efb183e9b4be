/** An `order` wire carries no rows: it only says which step of a workflow waits for which. */
export type PortKind = 'table' | 'order';

export interface Port {
  id: string;
  label: string;
  kind: PortKind;
  /** An input that may stay unwired. */
  optional?: boolean;
  /** Stands for any number of ports: `in` becomes `in1`, `in2` and so on. */
  many?: boolean;
}

export function tablePort(id: string, label = id, extra: Partial<Port> = {}): Port {
  return { id, label, kind: 'table', ...extra };
}

export const ONE_INPUT = [tablePort('in')];
export const ONE_OUTPUT = [tablePort('out')];
export const MANY_INPUTS = [tablePort('in', 'in', { many: true, optional: true })];
export const MANY_OUTPUTS = [tablePort('out', 'out', { many: true })];
const MOST_PORTS = 200;

export function portKey(operator: string, port: string): string {
  return `${operator}.${port}`;
}

export function splitPort(key: string): { operator: string; port: string } {
  const dot = key.indexOf('.');
  return { operator: key.slice(0, dot), port: key.slice(dot + 1) };
}

export const ownerOf = (port: string): string => splitPort(port).operator;

/** Turns each `many` port into as many as are in use, and one spare. */
export function expandPorts(declared: readonly Port[], used: readonly string[]): Port[] {
  return declared.flatMap((port) => {
    if (!port.many) return [port];
    const pattern = new RegExp(`^${port.id}(\\d+)$`);
    const highest = Math.max(0, ...used.map((id) => Number(pattern.exec(id)?.[1] ?? 0)));
    return Array.from({ length: Math.min(highest + 1, MOST_PORTS) }, (_, index) => ({
      ...port,
      id: `${port.id}${index + 1}`,
      label: `${port.label}${index + 1}`,
    }));
  });
}
