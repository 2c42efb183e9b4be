import { backticked } from '../core/remote-sql';

/** A label, type or property's name, safe to place in Cypher whatever it holds. */
export function cypherName(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : backticked(name);
}
