import { describeError } from "../util/errors.ts";

export interface Finding {
  /** "store", "cache", "distiller", "environment", or a host's id. */
  subject: string;
  /** A fault keeps mem from working. A warning may be meant. */
  status: "ok" | "warning" | "fault";
  detail: string;
  fix?: string;
}

export type Verdict = Omit<Finding, "subject">;

export const ok = (detail: string): Verdict => ({ status: "ok", detail });
export const warning = (detail: string, fix: string): Verdict => ({ status: "warning", detail, fix });
export const fault = (detail: string, fix: string): Verdict => ({ status: "fault", detail, fix });

/** Runs one subject's checks. An error in them is one more finding, and stops no other subject's. */
export async function about(subject: string, check: () => Verdict[] | Promise<Verdict[]>): Promise<Finding[]> {
  try {
    return (await check()).map((verdict) => ({ subject, ...verdict }));
  } catch (error) {
    const { message, hint } = describeError(error);
    return [{ subject, ...fault(message, hint) }];
  }
}
