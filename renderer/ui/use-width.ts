import { useLayoutEffect, useState, type RefObject } from 'react';

/** An element's width, as it changes. It is 0 only before the first paint. */
export function useWidth(host: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    const measure = (): void => setWidth(element.offsetWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [host]);
  return width;
}
