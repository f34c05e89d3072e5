/// What happened on an attempt's way to its response or error, as far as it bears on a repeat.
package struct AttemptRoute: Sendable {
  /// A 301, 302 or 303 was followed, so the server may have acted whatever came after.
  package var wasActedOn = false

  /// A server sent the attempt to another origin, without its credentials or idempotency key.
  package var leftOrigin = false
}
