import type { VNode } from 'preact';
import { hrefWith } from './route.js';
import { useShell } from './state.js';
import { say } from './words.js';

function goTo(asOf: string | undefined): void {
  location.replace(hrefWith({ asOf }));
}

/** Chooses the day to look at: any date, or with the slider one of the days on which something was learnt. */
export function DayControl({ asOf, days = [] }: { asOf: string | undefined; days?: string[] }): VNode {
  const { today } = useShell().session;
  const step = asOf
    ? Math.max(
        0,
        days.findLastIndex((day) => day <= asOf),
      )
    : days.length;
  return (
    <div class={asOf ? 'days past' : 'days'}>
      <label>
        {say('asOf')}
        <input
          type="date"
          value={asOf ?? today}
          onChange={({ currentTarget: { value } }) => value >= '1000' && goTo(value === today ? undefined : value)}
        />
      </label>
      {days.length > 1 && (
        <input
          type="range"
          min="0"
          max={days.length}
          value={step}
          aria-label={say('travel')}
          aria-valuetext={asOf ?? say('today')}
          onInput={({ currentTarget }) => goTo(days[currentTarget.valueAsNumber])}
        />
      )}
      <button type="button" class="quiet" disabled={!asOf} onClick={() => goTo(undefined)}>
        {say('today')}
      </button>
    </div>
  );
}
