import type { Request } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { ensureScanDocuments } from "@peaks/scan";
import type { Addition } from "@peaks/workflow";

/** Gives a new request's session its scan documents, and says where the scan is. */
export async function scanForRequest(ctx: Context, { session }: Request): Promise<Addition> {
  const { data, warnings } = await ensureScanDocuments(ctx, session);
  return { data: { projectScan: data.path }, warnings };
}
