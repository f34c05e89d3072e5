import Synchronization

/// Owns a loopback server's port, and accepts its connections between `start` and `stop`.
final class LoopbackListener: Sendable {
  private struct Run {
    let socket: LoopbackSocket
    let poller: LoopbackPoller
  }

  let port: Int
  private let ledger: LoopbackLedger
  private let behavior: LoopbackConnection.Behavior
  private let run = Mutex<Run?>(nil)

  /// Bound but not listening: connections are refused, and the system gives the port to no one else.
  private let reservation: LoopbackSocket

  init(ledger: LoopbackLedger, behavior: LoopbackConnection.Behavior) throws {
    self.ledger = ledger
    self.behavior = behavior
    (reservation, port) = try LoopbackSocket.bound(to: 0)
    #if !os(Linux)
      // Only Linux lets a listener share the port with such a socket.
      reservation.close()
    #endif
    try start()
  }

  func start() throws {
    try run.withLock { run in
      guard run == nil else { return }
      let socket = try LoopbackSocket.bound(to: port).socket
      try socket.startListening()
      let poller = try LoopbackPoller.acquire()
      do {
        try socket.attach(to: poller)
      } catch {
        poller.release()
        throw error
      }
      run = Run(socket: socket, poller: poller)
      Task.detached { [weak self] in
        while true {
          do {
            let accepted = try await socket.nextConnection()
            self?.serve(accepted, from: socket)
          } catch is LoopbackSocket.Closed {
            return
          } catch {
            // No event announces that a descriptor has become free.
            try? await Task.sleep(for: .milliseconds(10))
          }
        }
      }
    }
  }

  func stop() {
    let connections: [LoopbackConnection] = run.withLock { run in
      guard let ended = run.take() else { return [] }
      ended.socket.close()
      ended.poller.release()
      return ledger.connections
    }
    for connection in connections { connection.close() }
  }

  private func serve(_ accepted: LoopbackSocket, from socket: LoopbackSocket) {
    // Admitted under the lock, so that `stop` misses no connection.
    let admitted: (LoopbackConnection, LoopbackPoller)? = run.withLock { run in
      guard let run, run.socket === socket else { return nil }
      let connection = ledger.admit {
        LoopbackConnection(number: $0, socket: accepted, ledger: ledger, behavior: behavior)
      }
      return (connection, run.poller)
    }
    if let (connection, poller) = admitted { connection.start(on: poller) }
  }
}
