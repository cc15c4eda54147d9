import { organizeMaps } from '../wiki/organize-maps.js';
import { flag } from './inputs.js';
import { counted, firstLines, writing } from './operation.js';

export default writing({
  summary: 'Give every topic a place in a map, and split or regroup maps that have grown',
  group: 'Keep',
  examples: ['moc', 'moc --all --dry-run'],
  input: { all: flag('Also split and regroup the maps that you or the harness wrote') },
  run: ({ all }, { command }) => command.change((draft) => organizeMaps(draft, { all })),
  text: ({ made, placed, unsorted, crowded }) =>
    [
      placed + made.length > 0
        ? `Placed ${counted(placed, 'page')} and made ${counted(made.length, 'map')}. Start at home-moc.`
        : 'Every topic can be reached from home-moc.',
      ...firstLines(
        made.map(({ slug, title }) => `  ${title} (${slug})`),
        12,
      ),
      ...(unsorted > 0 ? [`Still in unsorted-moc, with nothing alike yet: ${counted(unsorted, 'page')}.`] : []),
      ...(crowded.length > 0
        ? [`Long, and left as written: ${crowded.join(', ')}. \`llmwiki moc --all\` divides them.`]
        : []),
    ].join('\n'),
});
