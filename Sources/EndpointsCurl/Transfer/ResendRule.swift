#if os(Linux)
  /// Decides whether a request that got no answer is sent again. libcurl never does that by itself.
  struct ResendRule {
    static var maxFailures: Int { 5 }

    let isIdempotent: Bool
    private var failureCount = 0
    private var hasLostNewConnection = false

    init(isIdempotent: Bool) { self.isIdempotent = isIdempotent }

    /// The log is costly, and an idempotent request can be sent again once without its evidence.
    var needsLog: Bool { !isIdempotent || failureCount > 0 }

    /// A request that keeps failing on the connections of others gets one of its own.
    var needsNewConnection: Bool { failureCount >= 2 }

    mutating func allowsResend(after finding: Attempt.Finding, wasFounder: Bool, onHTTP2: Bool)
      -> Bool
    {
      switch finding {
      // The pool learns from each of these, so they cannot go on for ever.
      case .turnedAway: return true
      case .refused, .demanded: break
      case .connectionLost:
        // A second attempt could charge a card twice.
        guard isIdempotent else { return false }
        // A new connection has not gone stale, but on HTTP/2 it may have met an unseen GOAWAY.
        if wasFounder {
          guard onHTTP2, !hasLostNewConnection else { return false }
          hasLostNewConnection = true
        }
      }
      failureCount += 1
      return failureCount < Self.maxFailures
    }
  }
#endif
