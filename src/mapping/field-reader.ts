import type { MemberNode, Node, ObjectNode } from '@humanwhocodes/momoa';
import { keyOf } from '../files/json5-tree.js';
import { MAX_PATTERN } from '../files/limits.js';
import type { Place } from '../model/entry.js';
import { didYouMean } from '../model/phrases.js';

/** Something wrong inside one entry or rule. `problem` continues "The entry…" or "This rule…". */
export interface Fault {
  place: Place;
  problem: string;
  remedy: string;
}

export interface Written {
  text: string;
  place: Place;
}

/** Reads the fields of one entry or rule. A field that is wrong reads as absent, and adds to `faults`. */
export interface FieldReader {
  faults: Fault[];
  has(name: string): boolean;
  /** Adds a fault at the field, or at the whole entry or rule when it has no such field. */
  fault(name: string, problem: string, remedy: string): void;
  text(name: string, allow?: { blank?: boolean; number?: boolean }): string | undefined;
  /** For a field whose one value is `true`. */
  flag(name: string): true | undefined;
  list(name: string, allow?: { single?: boolean }): Written[] | undefined;
  /** A reader for each object of a list, whose fields may have any names. Their faults are this reader's. */
  objects(name: string): (FieldReader & { names: string[]; place: Place })[] | undefined;
}

export function placeOf(file: string, node: Node): Place {
  return { file, line: node.loc.start.line, column: node.loc.start.column };
}

export function fieldReader(object: ObjectNode, place: Place, names: string[], faults: Fault[] = []): FieldReader {
  const members = new Map<string, MemberNode>();
  const faultAt = (node: Node | undefined, problem: string, remedy: string): undefined => {
    faults.push({ place: node ? placeOf(place.file, node) : place, problem, remedy });
  };

  for (const member of object.members) {
    const name = keyOf(member);
    if (!names.includes(name)) {
      const remedy = `${didYouMean(name, names)}The fields here are ${names.join(', ')}.`;
      faultAt(member, `has the unknown field "${name}"`, remedy);
    } else if (members.has(name)) {
      faultAt(member, `has the field "${name}" twice`, 'Merge the two into one.');
    } else {
      members.set(name, member);
    }
  }

  return {
    faults,
    has: (name) => members.has(name),
    fault: (name, problem, remedy) => faultAt(members.get(name), problem, remedy),
    text(name, allow) {
      const value = members.get(name)?.value;
      if (!value) return undefined;
      if (value.type === 'Number' && allow?.number) return String(value.value);
      if (value.type !== 'String') return faultAt(value, `needs text for "${name}"`, 'Write it in quotation marks.');
      const text = value.value.trim();
      if (text !== '') return text;
      return allow?.blank ? undefined : faultAt(value, `has an empty "${name}"`, 'Fill it in.');
    },
    flag(name) {
      const value = members.get(name)?.value;
      if (!value) return undefined;
      if (value.type === 'Boolean' && value.value) return true;
      return faultAt(value, `needs true for "${name}"`, `Write ${name}: true, or remove the field.`);
    },
    objects(name) {
      const value = members.get(name)?.value;
      const items = value?.type === 'Array' ? value.elements.map((element) => element.value) : value && [value];
      return items?.flatMap((item) => {
        if (item.type !== 'Object')
          return faultAt(item, `has a value in "${name}" that is no object`, 'Write it in braces.') ?? [];
        const [own, at] = [item.members.map(keyOf), placeOf(place.file, item)];
        return { ...fieldReader(item, at, own, faults), names: own, place: at };
      });
    },
    list(name, allow) {
      const value = members.get(name)?.value;
      if (!value) return undefined;
      if (value.type !== 'Array' && !allow?.single) {
        return faultAt(value, `needs a list for "${name}"`, `Write it in brackets: ${name}: ['…'].`);
      }
      const items = value.type === 'Array' ? value.elements.map((element) => element.value) : [value];
      if (items.length === 0)
        return faultAt(value, `has an empty list of "${name}"`, 'Fill it in, or remove the field.');
      const written: Written[] = [];
      for (const item of items) {
        if (item.type === 'String' && item.value.length > MAX_PATTERN)
          faultAt(item, `has a value in "${name}" of more than ${MAX_PATTERN} characters`, 'Shorten it.');
        else if (item.type === 'String' && item.value.trim() !== '')
          written.push({ text: item.value.trim(), place: placeOf(place.file, item) });
        else
          faultAt(item, `has a value in "${name}" that is empty or not text`, 'Write each value in quotation marks.');
      }
      return written;
    },
  };
}
