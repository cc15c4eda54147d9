import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { convertOne } from '../../test/samples.js';

const ENVELOPE = 'From: Platform team <platform@example.org>\r\nDate: Sat, 2 May 2026 01:00:00 +0900\r\n';

it('carries over subject, sender and day, and names the attachments that it skips', async () => {
  const parts = [
    'Content-Type: text/html\r\n\r\n<p>Now <b>200 ms</b>.<img src="https://example.org/track.gif"></p>',
    'Content-Type: application/pdf\r\nContent-Disposition: attachment; filename="plan.pdf"\r\n\r\nx',
  ];
  const body = `${parts.map((part) => `--b\r\n${part}\r\n`).join('')}--b--`;
  const mail = await convertOne(
    'a.eml',
    `${ENVELOPE}Subject: Budget\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n${body}`,
  );
  expect(mail).toMatchObject({ title: 'Budget', author: 'Platform team', published: '2026-05-02' });
  expect(mail.markdown).toMatch(/\n\nNow \*\*200 ms\*\*\.\n$/);
  expect(mail.notes).toEqual([expect.stringContaining('plan.pdf')]);
});

it('reads Korean Windows text that is labelled EUC-KR, in the subject and the body', async () => {
  const encoded = Buffer.from(iconv.encode('똠방 회의', 'cp949')).toString('base64');
  const headers = `Subject: =?euc-kr?B?${encoded}?=\r\nContent-Type: text/plain; charset=ks_c_5601-1987\r\nContent-Transfer-Encoding: base64`;
  const mail = await convertOne('a.eml', `${ENVELOPE}${headers}\r\n\r\n${encoded}`);
  expect(mail.title).toBe('똠방 회의');
  expect(mail.markdown).toMatch(/\n똠방 회의\n$/);
});

it('asks for the encoding of a mail that declares none', async () => {
  const bytes = iconv.encode(`${ENVELOPE}\r\n> 회의`, 'cp949');
  await expect(convertOne('a.eml', bytes)).rejects.toThrow('not UTF-8');
  expect((await convertOne('a.eml', bytes, 'cp949')).markdown).toMatch(/\n> 회의\n$/);
});
