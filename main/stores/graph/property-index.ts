import { KeyMap } from './key-map';
import { keyOfStored, type Stored, type ValueKey } from './stored-value';

/** Most values belong to one node, which then needs no set. */
type Bucket = number | Set<number>;

/** The nodes of one label, or of any, by the value of one property. */
export class PropertyIndex {
  private readonly buckets = new KeyMap<Bucket>();

  add(value: Stored, node: number): void {
    const key = keyOfStored(value);
    const bucket = this.find(key);
    if (typeof bucket === 'object') bucket.add(node);
    else this.buckets.set(key, bucket === undefined ? node : new Set([bucket, node]));
  }

  remove(value: Stored, node: number): void {
    const key = keyOfStored(value);
    const bucket = this.find(key);
    if (typeof bucket === 'object' && bucket.size > 1) bucket.delete(node);
    else this.buckets.delete(key);
  }

  find(key: ValueKey): Bucket | undefined {
    return this.buckets.get(key);
  }
}
