#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// When a token is used, refreshed or waited for. It does no I/O and reads no clock.
package struct TokenState<Waiter> {
  /// A token, and how many refreshes had ended when it was handed out.
  package struct Grant: Sendable {
    package let token: AccessToken
    package let generation: Int
  }

  package enum Decision {
    case answer(Result<Grant, any Error>)
    case wait
    case waitAndRefresh(old: AccessToken?, generation: Int)
  }

  private let margin: TimeInterval
  private var token: AccessToken?
  private var refreshDue: Date?
  private var generation = 0
  private var lastFailure: (any Error)?
  /// Not nil exactly while a refresh runs.
  private var waiters: [Int: Waiter]?
  /// Whether the server has refused the token that the running refresh replaces.
  private var isRejected = false

  package init(token: AccessToken?, margin: TimeInterval) {
    self.token = token
    self.margin = margin
    refreshDue = token?.expiry.map { $0 - margin }
  }

  /// Whether the refresh that began in `generation` is still running.
  package func isRefreshing(_ generation: Int) -> Bool {
    waiters != nil && generation == self.generation
  }

  /// A call needs a token: its first, or one in place of a `rejected` generation's.
  package mutating func request(_ waiter: Waiter, id: Int, rejected: Int?, now: Date) -> Decision {
    if waiters != nil {
      waiters?[id] = waiter
      if rejected == generation { isRejected = true }
      return .wait
    }
    // A late 401 shares the outcome of the refresh that has ended since its request was sent.
    if let rejected, rejected != generation, let lastFailure {
      return .answer(.failure(lastFailure))
    }
    if let token, rejected.map({ $0 != generation }) ?? (now < refreshDue ?? .distantFuture) {
      return .answer(.success(Grant(token: token, generation: generation)))
    }
    waiters = [id: waiter]
    isRejected = rejected != nil
    return .waitAndRefresh(old: token, generation: generation)
  }

  /// The old token, if it is being renewed early and so still works.
  package func fallback(now: Date) -> Grant? {
    guard let token, !isRejected, now < token.expiry ?? .distantPast else { return nil }
    return Grant(token: token, generation: generation)
  }

  /// A waiter gives up. The refresh goes on.
  package mutating func withdraw(id: Int) -> Waiter? { waiters?.removeValue(forKey: id) }

  /// The refresh that began in `generation` has ended. A second report of it changes nothing.
  package mutating func refreshEnded(
    _ generation: Int, with result: Result<AccessToken, any Error>, now: Date
  ) -> [(Waiter, Result<Grant, any Error>)] {
    guard isRefreshing(generation), let waiting = waiters.take() else { return [] }
    self.generation += 1
    switch result {
    case .success(let new):
      token = new
      lastFailure = nil
      // A token that lives for less than the margin would otherwise be refreshed for every call.
      refreshDue = new.expiry.map { $0 - min(margin, max($0.timeIntervalSince(now) / 2, 0)) }
      let grant = Grant(token: new, generation: self.generation)
      return waiting.values.map { ($0, .success(grant)) }
    case .failure(let error):
      lastFailure = error
      // An early refresh that fails is no reason to fail a call, or to try again for every call.
      guard let grant = fallback(now: now) else {
        return waiting.values.map { ($0, .failure(error)) }
      }
      refreshDue = grant.token.expiry.map { min($0, now + 5) }
      return waiting.values.map { ($0, .success(grant)) }
    }
  }
}
