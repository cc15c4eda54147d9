import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deviceFolder } from '../vault/device.js';
import { statOf } from '../vault/files.js';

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

  hold(section: number, count: number, answer: Answer): void {
    const file = this.file(section, count);
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(`${file}.part`, JSON.stringify(answer));
    renameSync(`${file}.part`, file);
  }

  clear(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private file(section: number, count: number): string {
    return join(this.folder, `${section}of${count}.json`);
  }
}
