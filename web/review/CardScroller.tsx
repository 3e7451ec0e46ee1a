import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, type ReactNode, type Ref, useCallback, useImperativeHandle, useRef } from "react";
import styles from "./Card.module.css";

export interface ScrollerHandle {
  scrollTo(index: number): void;
}

interface CardScrollerProps<T> {
  readonly ref?: Ref<ScrollerHandle>;
  readonly items: readonly T[];
  /** Must not change between renders, or every card is laid out again. */
  readonly keyOf: (item: T) => string;
  readonly estimateHeight: (item: T) => number;
  readonly onScroll?: (inSight: readonly T[]) => void;
  readonly children: (item: T) => ReactNode;
}

/** A column of cards of any height, of which only those in sight exist. */
export function CardScroller<T>({
  ref,
  items,
  keyOf,
  estimateHeight,
  onScroll,
  children,
}: CardScrollerProps<T>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(items[index] as T), [items, keyOf]),
    estimateSize: (index) => estimateHeight(items[index] as T),
    overscan: 2,
    gap: 10,
    paddingEnd: 96,
    useFlushSync: false,
    onChange: ({ range }, isScrolling) => {
      if (isScrolling && range) onScroll?.(items.slice(range.startIndex, range.endIndex + 1));
    },
  });
  useImperativeHandle(ref, () => ({ scrollTo: (index) => list.scrollToIndex(index, { align: "start" }) }));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard
    <section ref={scroller} className={styles.scroller} aria-label="Changes" tabIndex={0}>
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start, size }) => (
          <div
            key={key}
            ref={list.measureElement}
            data-index={index}
            className={styles.slot}
            style={{ translate: `0 ${start}px`, "--known-height": `${size}px` } as CSSProperties}
          >
            {children(items[index] as T)}
          </div>
        ))}
      </div>
    </section>
  );
}
