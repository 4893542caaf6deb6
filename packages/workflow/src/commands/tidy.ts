import { allRequests, dropCopies, hasEnded } from "@peaks/requests";
import { type Context, exists, layout, type Report, remove } from "@peaks/runtime-fs";
import { type Reconciliation, reconcile } from "@peaks/session";
import { action } from "@peaks/text";

/** `workspace reconcile`: mends the sessions, and drops the copies that only ended requests needed. */
export async function tidy(
  ctx: Context,
  { apply = false, olderThan = 7 }: { apply?: boolean; olderThan?: number },
): Promise<Report<Reconciliation & { droppedCopies: string[] }>> {
  const { data, warnings } = await reconcile(ctx, { apply, olderThan });
  const droppedCopies = dropCopies(ctx.root, ctx.now().getTime() - olderThan * 86_400_000, apply);
  if (
    apply &&
    exists(ctx.root, layout.code) &&
    allRequests(ctx.root).every((ref) => hasEnded(ctx.root, ref))
  )
    remove(ctx.root, layout.code);
  const isPending =
    !apply &&
    (data.moved.length + data.deleted.length + droppedCopies.length > 0 || data.repairedBinding);
  return {
    data: { ...data, droppedCopies },
    warnings,
    nextActions: isPending
      ? [action("peaks workspace reconcile", "--apply", "--older-than", String(olderThan))]
      : [],
  };
}
