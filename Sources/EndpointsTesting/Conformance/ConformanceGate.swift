import Synchronization

/// Lets only a few conformance cases run at once in a process.
///
/// A test runner starts them all together, which would take over 2,000 descriptors where 1,024 is
/// the usual limit, and would stall the cases that watch the clock.
enum ConformanceGate {
  private struct State {
    var free = 8
    var waiters: [CheckedContinuation<Void, Never>] = []
  }

  private static let state = Mutex(State())

  static func enter() async {
    await withCheckedContinuation { continuation in
      let mayEnter = state.withLock { state in
        guard state.free > 0 else {
          state.waiters.append(continuation)
          return false
        }
        state.free -= 1
        return true
      }
      if mayEnter { continuation.resume() }
    }
  }

  static func leave() {
    let next: CheckedContinuation<Void, Never>? = state.withLock { state in
      guard state.waiters.isEmpty else { return state.waiters.removeFirst() }
      state.free += 1
      return nil
    }
    next?.resume()
  }
}
