import type { ValueKey } from './stored-value';

/** Keys below this are commonly a run of ids, which an array finds several times faster than a map. */
const SMALL_KEYS = 1 << 24;
const isSmall = (key: ValueKey): key is number =>
  typeof key === 'number' && key >>> 0 === key && key < SMALL_KEYS;

export class KeyMap<Item> {
  private readonly small: (Item | undefined)[] = [];
  private readonly others = new Map<ValueKey, Item>();

  get(key: ValueKey): Item | undefined {
    return isSmall(key) ? this.small[key] : this.others.get(key);
  }

  set(key: ValueKey, item: Item): void {
    if (isSmall(key)) this.small[key] = item;
    else this.others.set(key, item);
  }

  delete(key: ValueKey): void {
    if (isSmall(key)) this.small[key] = undefined;
    else this.others.delete(key);
  }
}
