/// A finished attempt, for a retry policy to judge.
public struct RetryAttempt: Sendable {
  /// Which attempt this was, from 1.
  public let number: Int

  /// The request, before credentials were added.
  public let request: RawRequest

  /// The response, with its body in memory, if one came.
  public let response: RawResponse?

  /// Why no response came, if none did.
  public let error: TransportError?

  /// The default policy: 408, 429, 500, 502, 503, 504, or a connection that failed, was lost or
  /// timed out.
  public var isTransient: Bool {
    if let response { return [408, 429, 500, 502, 503, 504].contains(response.head.status.code) }
    return [.connectionFailed, .connectionLost, .timedOut].contains(error?.kind)
  }

  /// Whether sending the request again cannot make the server act twice.
  var isSafeToRepeat: Bool {
    guard request.body?.isReplayable != false else { return false }
    let route = response?.head.route ?? error?.route ?? AttemptRoute()
    if request.isIdempotent || hasIdempotencyKey && !route.leftOrigin { return true }
    guard let head = response?.head else { return error?.mayHaveBeenSent == false }
    return head.status == 429 && !route.wasActedOn
  }

  private var hasIdempotencyKey: Bool {
    let idempotency = request.options.idempotency
    return idempotency != .nonIdempotent
      && request.headers[idempotency?.keyHeader ?? .idempotencyKey]?.isEmpty == false
  }
}
