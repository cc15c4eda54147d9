import { type AnyNode, DomHandler, type Element, isTag, type ParentNode } from 'domhandler';
import { DomUtils, Parser } from 'htmlparser2';
import { checkCount, MAX_ELEMENTS, MAX_NESTING } from './limits.js';

export type { Element } from 'domhandler';

/** Is given each element as it closes. Returning true drops it, so that a long sheet is never held whole. */
export type Consumer = (element: Element) => boolean;

class BoundedTree extends DomHandler {
  private elements = 0;
  private readonly counts: number[] = [];

  constructor(
    private readonly isXml: boolean,
    private readonly consume?: Consumer,
  ) {
    super(undefined, { xmlMode: isXml });
  }

  override onopentag(name: string, attributes: Record<string, string>): void {
    this.counts.push(this.elements++);
    checkCount(this.elements, MAX_ELEMENTS, 'elements');
    checkCount(this.tagStack.length, MAX_NESTING, 'levels of nesting');
    // Programs choose their own namespace prefixes, so elements go by their local names.
    super.onopentag(this.isXml ? name.slice(name.indexOf(':') + 1) : name, attributes);
  }

  override onclosetag(): void {
    const element = this.tagStack.at(-1) as Element;
    const countBefore = this.counts.pop() ?? 0;
    super.onclosetag();
    if (!this.consume?.(element)) return;
    element.parent?.children.pop();
    if (element.prev) element.prev.next = null;
    this.elements = countBefore;
  }
}

/** Entities that a document defines for itself are never expanded or fetched. */
export function parseXml(text: string, consume?: Consumer): ParentNode {
  const tree = new BoundedTree(true, consume);
  new Parser(tree, { xmlMode: true }).end(text);
  return tree.root;
}

export function parseHtml(text: string, isXhtml = false): ParentNode {
  const tree = new BoundedTree(false);
  new Parser(tree, { recognizeSelfClosing: isXhtml }).end(text);
  return tree.root;
}

export function children(parent: ParentNode | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter(isTag).filter((element) => !name || element.name === name);
}

export function child(parent: ParentNode | undefined, name: string): Element | undefined {
  return parent?.children.find((node): node is Element => isTag(node) && node.name === name);
}

/** The outermost elements below `parent` that pass a test or have a name, in document order. */
export function findAll(parent: ParentNode | undefined, wanted: string | ((element: Element) => boolean)): Element[] {
  const found: Element[] = [];
  const visit = (element: Element): void => {
    if (typeof wanted === 'string' ? element.name === wanted : wanted(element)) found.push(element);
    else children(element).forEach(visit);
  };
  children(parent).forEach(visit);
  return found;
}

export function find(parent: ParentNode | undefined, name: string): Element | undefined {
  return findAll(parent, name)[0];
}

export function textOf(node: AnyNode | undefined): string {
  return node ? DomUtils.textContent(node) : '';
}
