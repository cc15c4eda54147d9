import { expect, it } from 'vitest';
import { counted } from './counting.js';

it('puts a noun in the plural, and a large count in thousands', () => {
  const counts = [0, 1, 999, 1000, 1234567].map((count) => counted(count, 'page'));
  expect(counts).toEqual(['0 pages', '1 page', '999 pages', '1,000 pages', '1,234,567 pages']);
});
