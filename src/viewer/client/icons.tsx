import type { VNode } from 'preact';

const PATHS = {
  home: 'M4 11l8-7 8 7v9h-5v-6H9v6H4z',
  ask: 'M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20',
  pages: 'M6 3h8l4 4v14H6zM9 12h6M9 16h6',
  graph:
    'M3 17a2 2 0 1 0 5 0a2 2 0 1 0-5 0M8 6a2 2 0 1 0 5 0a2 2 0 1 0-5 0M16 15a2 2 0 1 0 5 0a2 2 0 1 0-5 0M7 14.5l2.5-6M12.5 8l4.5 5M8 17l8-1.5',
  review: 'M12 4v16M7 20h10M5 7h14M5 7l-3 7h6zM19 7l-3 7h6z',
  history: 'M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 7v5l3 2',
  add: 'M12 15V4M8 8l4-4 4 4M4 15v5h16v-5',
  moon: 'M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10z',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  close: 'M6 6l12 12M18 6L6 18',
  outside: 'M10 5H5v14h14v-5M14 4h6v6M20 4l-9 9',
  tick: 'M5 12l5 5 9-10',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
