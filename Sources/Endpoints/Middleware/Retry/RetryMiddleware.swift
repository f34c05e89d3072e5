#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Tries a call again after a passing failure, when that is safe.
public struct RetryMiddleware: RequestMiddleware {
  fileprivate let maxAttempts: Int
  fileprivate let baseDelay: Duration
  fileprivate let maxDelay: Duration
  fileprivate let clock: any Clock<Duration>
  fileprivate let policy: @Sendable (RetryAttempt) async throws -> Bool

  /// Passes the request on until it succeeds, or until it may not be tried again.
  public func intercept(_ request: RawRequest, next: any RequestExecutor) async throws
    -> RawResponse
  {
    var number = 1
    var wasSent = false
    while true {
      let outcome: Result<RawResponse, TransportError>
      do {
        let response = try await next.execute(request)
        // What a stream has delivered cannot be taken back.
        if request.streamsResponse, response.head.status.isSuccess { return response }
        outcome = .success(response)
      } catch let error as TransportError {
        outcome = .failure(error)
      }
      let attempt =
        switch outcome {
        case .success(let response):
          RetryAttempt(number: number, request: request, response: response, error: nil)
        case .failure(let error):
          RetryAttempt(number: number, request: request, response: nil, error: error)
        }
      wasSent = wasSent || attempt.error?.mayHaveBeenSent ?? true
      guard number < maxAttempts, attempt.isSafeToRepeat, try await policy(attempt),
        let delay = delay(after: attempt)
      else {
        // The error speaks for the whole call, and an earlier attempt may have arrived.
        return try outcome.mapError { error in
          var error = error
          error.mayHaveBeenSent = wasSent
          return error
        }.get()
      }
      try await OffPool.sleep(for: delay, on: clock)
      number += 1
    }
  }

  /// How long to wait, or nil if that would go beyond the cap or the deadline.
  private func delay(after attempt: RetryAttempt) -> Duration? {
    let asked = attempt.response.flatMap { RetryAfter.wait(in: $0.head.headers, now: .now) }
    let ceiling = min(baseDelay * (1 << min(attempt.number - 1, 30)), maxDelay)
    let delay = asked ?? ceiling * Double.random(in: 0.5...1)
    if let asked, asked > maxDelay { return nil }
    if let deadline = attempt.request.deadline, .now + delay >= deadline { return nil }
    return delay
  }
}

extension RequestMiddleware where Self == RetryMiddleware {
  /// Retries passing failures, with exponential back-off and jitter.
  ///
  /// Whatever the policy says, a call that is not idempotent is repeated only if nothing was sent,
  /// after a 429, or under an idempotency key. A body that can be read once is never sent again, and
  /// a stream that has begun is never started again.
  ///
  /// - Parameters:
  ///   - maxAttempts: How many times to try, counting the first.
  ///   - baseDelay: The longest first wait. It doubles with each attempt, and each wait is a random
  ///     half to all of it. `Retry-After` takes its place.
  ///   - maxDelay: The longest wait. If `Retry-After` asks for more, or a wait would pass the
  ///     call's deadline, the call ends with what it has.
  ///   - clock: The clock to wait on.
  ///   - policy: Whether an attempt is worth repeating. It also sees 2xx responses.
  /// - Returns: The middleware.
  public static func retry(
    maxAttempts: Int = 3, baseDelay: Duration = .milliseconds(500),
    maxDelay: Duration = .seconds(60), clock: any Clock<Duration> = ContinuousClock(),
    when policy: @escaping @Sendable (RetryAttempt) async throws -> Bool = { $0.isTransient }
  ) -> RetryMiddleware {
    func bounded(_ delay: Duration) -> Duration { min(max(delay, .zero), .seconds(1e9)) }
    return RetryMiddleware(
      maxAttempts: maxAttempts, baseDelay: bounded(baseDelay), maxDelay: bounded(maxDelay),
      clock: clock, policy: policy)
  }
}
