import Synchronization

extension LoopbackServer {
  /// A one-time event, by which a test and a server's script wait for each other without sleeping.
  public final class Signal: Sendable {
    private struct State {
      var hasFired = false
      var waiters: [Int: CheckedContinuation<Void, Never>] = [:]
      var nextTicket = 0
    }

    private let state = Mutex(State())

    /// Creates a signal that has not fired.
    public init() {}

    /// Whether ``fire()`` has been called.
    public var hasFired: Bool { state.withLock { $0.hasFired } }

    /// Releases everyone who waits, now or later.
    public func fire() {
      let waiters = state.withLock { state in
        state.hasFired = true
        defer { state.waiters = [:] }
        return state.waiters
      }
      for waiter in waiters.values { waiter.resume() }
    }

    /// Waits until the signal has fired.
    ///
    /// - Throws: ``LoopbackServer/Failure`` after `timeout`, or `CancellationError`.
    public func wait(timeout: Duration = .seconds(60)) async throws {
      try await wait(timeout: timeout, for: "a signal")
    }

    func wait(timeout: Duration, for event: String) async throws {
      if hasFired { return }
      await withTaskGroup(of: Void.self) { group in
        group.addTask { try? await self.waitWithoutLimit() }
        group.addTask { try? await Task.sleep(for: timeout) }
        await group.next()
        group.cancelAll()
      }
      if hasFired { return }
      try Task.checkCancellation()
      throw Failure(description: "Waited \(timeout) in vain for \(event).")
    }

    func waitWithoutLimit() async throws {
      let ticket = state.withLock { state in
        state.nextTicket += 1
        return state.nextTicket
      }
      await withTaskCancellationHandler {
        await withCheckedContinuation { continuation in
          let isOver = state.withLock { state in
            if state.hasFired || Task.isCancelled { return true }
            state.waiters[ticket] = continuation
            return false
          }
          if isOver { continuation.resume() }
        }
      } onCancel: {
        state.withLock { $0.waiters.removeValue(forKey: ticket) }?.resume()
      }
      if !hasFired { throw CancellationError() }
    }
  }
}
