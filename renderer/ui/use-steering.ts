import { useEffect, useEffectEvent, type RefObject } from 'react';

/** What a drawing can be asked to do from the keyboard. */
interface Steering {
  /** Each of `x` and `y` is -1, 0 or 1, as the arrow points. */
  arrow: (x: number, y: number) => void;
  zoom?: (factor: number) => void;
  /** Other keys, by their names. */
  keys?: Record<string, () => void>;
}

/** How far one press of an arrow moves the view, in pixels. */
export const PAN_STEP = 60;
const ZOOM_STEP = 1.2;

/** Lets a drawing, which is `host` or its child, answer to keys while it has the focus itself. */
export function useSteering(
  host: RefObject<HTMLElement | null>,
  { arrow, zoom, keys }: Steering,
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const actions: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => arrow(-1, 0),
      ArrowRight: () => arrow(1, 0),
      ArrowUp: () => arrow(0, -1),
      ArrowDown: () => arrow(0, 1),
      '+': () => zoom?.(ZOOM_STEP),
      '=': () => zoom?.(ZOOM_STEP),
      '-': () => zoom?.(1 / ZOOM_STEP),
      ...keys,
    };
    const action = actions[event.key];
    const target = event.target as Element;
    const isOwn = target === host.current || target.parentElement === host.current;
    if (!action || !isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const element = host.current as HTMLElement;
    const listener = (event: KeyboardEvent): void => onKey(event);
    element.addEventListener('keydown', listener);
    return () => element.removeEventListener('keydown', listener);
  }, [host]);
}
