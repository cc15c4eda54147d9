import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deviceFolder } from '../vault/device.js';
import { statOf } from '../vault/files.js';
import { patiently, replaceFile } from '../vault/held-files.js';
import type { Draft } from '../wiki/draft.js';

/** The answers to sections of one long source, held in the device's folder until they can land together. */
export class HeldSections<Answer> {
  private readonly folder: string;

  constructor(root: string, hash: string) {
    this.folder = join(deviceFolder(root), 'answers', hash);
  }

  /** The number of sections that the held answers were cut for, so that a run which resumes cuts alike. */
  get count(): number | undefined {
    const [name] = statOf(this.folder) ? readdirSync(this.folder) : [];
    return Number(/of(\d+)/.exec(name ?? '')?.[1]) || undefined;
  }

  has(section: number, count: number): boolean {
    return statOf(this.file(section, count)) !== undefined;
  }

  get(section: number, count: number): Answer {
    return JSON.parse(readFileSync(this.file(section, count), 'utf8')) as Answer;
  }

  /** Every section's answer in order, once this one completes them. They are then let go, and until then it is held. */
  join(draft: Draft, section: number, count: number, answer: Answer): Answer[] | undefined {
    const numbers = Array.from({ length: count }, (_, index) => index + 1);
    if (numbers.some((other) => other !== section && !this.has(other, count))) {
      draft.afterwards.push(() => this.hold(section, count, answer));
      return undefined;
    }
    draft.afterwards.push(() => this.clear());
    return numbers.map((other) => (other === section ? answer : this.get(other, count)));
  }

  /** The tasks of a source's sections that are still open. With all held, the write was cut short: the last lands them. */
  open<Task>(tasks: Task[]): Task[] {
    const open = tasks.filter((_, index) => !this.has(index + 1, tasks.length));
    return open.length > 0 ? open : tasks.slice(-1);
  }

  private hold(section: number, count: number, answer: Answer): void {
    mkdirSync(this.folder, { recursive: true });
    replaceFile(this.file(section, count), JSON.stringify(answer));
  }

  private clear(): void {
    patiently(() => rmSync(this.folder, { recursive: true, force: true }));
  }

  private file(section: number, count: number): string {
    return join(this.folder, `${section}of${count}.json`);
  }
}
