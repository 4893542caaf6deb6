/** `YYYY-MM-DD` in the local time zone, which is how OpenSpec dates things. */
export function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
