import Synchronization

/// What a loopback server has seen, and who waits for it to see more.
final class LoopbackLedger: Sendable {
  enum Event {
    case requests(Int)
    case close(connection: Int)
  }

  private struct State {
    var requests: [LoopbackServer.Request] = []
    var requestCount = 0
    var connectionCount = 0
    /// Connections that still hold a descriptor.
    var connections: [Int: LoopbackConnection] = [:]
    /// Those among them that the client has not closed either.
    var open: Set<Int> = []
    var waiters: [(event: Event, signal: LoopbackServer.Signal)] = []

    func hasSeen(_ event: Event) -> Bool {
      switch event {
      case .requests(let count): requestCount >= count
      case .close(let number): (0..<connectionCount).contains(number) && !open.contains(number)
      }
    }
  }

  private let recordsRequests: Bool
  private let state = Mutex(State())

  init(recordsRequests: Bool) { self.recordsRequests = recordsRequests }

  var requests: [LoopbackServer.Request] { state.withLock { $0.requests } }
  var requestCount: Int { state.withLock { $0.requestCount } }
  var connectionCount: Int { state.withLock { $0.connectionCount } }
  var openConnectionCount: Int { state.withLock { $0.open.count } }
  var connections: [LoopbackConnection] { state.withLock { Array($0.connections.values) } }

  /// Enters a connection, which `make` builds from its number.
  func admit(_ make: (Int) -> LoopbackConnection) -> LoopbackConnection {
    change { state in
      let connection = make(state.connectionCount)
      state.connections[state.connectionCount] = connection
      state.open.insert(state.connectionCount)
      state.connectionCount += 1
      return connection
    }
  }

  func clientClosed(_ number: Int) {
    change { _ = $0.open.remove(number) }
  }

  func remove(_ number: Int) {
    change { state in
      state.open.remove(number)
      state.connections[number] = nil
    }
  }

  func record(_ request: inout LoopbackServer.Request) {
    change { state in
      request.index = state.requestCount
      state.requestCount += 1
      if recordsRequests { state.requests.append(request) }
    }
  }

  func wait(for event: Event, timeout: Duration) async throws {
    let signal = LoopbackServer.Signal()
    change { $0.waiters.append((event, signal)) }
    defer { state.withLock { $0.waiters.removeAll { $0.signal === signal } } }
    switch event {
    case .requests(let count):
      try await signal.wait(timeout: timeout, for: "the server to get \(count) request(s)")
    case .close(let number):
      try await signal.wait(timeout: timeout, for: "connection \(number) to close")
    }
  }

  private func change<Value: Sendable>(_ body: (inout State) -> Value) -> Value {
    let (value, due) = state.withLock { state in
      let value = body(&state)
      return (value, state.waiters.filter { state.hasSeen($0.event) })
    }
    for waiter in due { waiter.signal.fire() }
    return value
  }
}
