import fc from "fast-check";
import { expect, test } from "vitest";
import { apartFromEachOther } from "../src/drive/schedule.js";

test("WDs that start together share no file with each other or with a busy one, and none waits needlessly", () => {
  const plans = fc.array(fc.uniqueArray(fc.constantFrom("a", "b", "c", "d")), { minLength: 1 });
  fc.assert(
    fc.property(plans, fc.nat(4), (files, room) => {
      const [busy = "", ...ids] = files.map((_, at) => String(at));
      const filesOf = (id: string) => files[Number(id)]!;
      const { chosen, heldBack } = apartFromEachOther(ids, [busy], room, filesOf);
      const used = [busy, ...chosen].flatMap(filesOf);
      expect(new Set(used).size).toBe(used.length);
      expect(chosen.length).toBe(Math.min(room, ids.length - heldBack.length));
      for (const { id, file, by } of heldBack) {
        expect([busy, ...chosen]).toContain(by);
        expect([filesOf(id).includes(file), filesOf(by).includes(file)]).toEqual([true, true]);
      }
    }),
  );
});
