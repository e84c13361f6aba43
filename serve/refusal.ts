import type { ContentfulStatusCode } from "hono/utils/http-status";

/** Goes to the client as `{ error }`, and into no log. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;

  constructor(status: ContentfulStatusCode, message: string) {
    super(message);
    this.status = status;
  }
}
