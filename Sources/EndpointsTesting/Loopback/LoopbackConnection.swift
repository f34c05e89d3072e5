import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One accepted connection: a task that reads requests and plays their replies, in turn.
final class LoopbackConnection: Sendable {
  typealias Request = LoopbackServer.Request
  typealias Reply = LoopbackServer.Reply

  struct Behavior: Sendable {
    /// Nil to count bodies without keeping them.
    let bodyLimit: Int?
    let beforeBody: (@Sendable (Request) async throws -> Reply?)?
    let handler: @Sendable (Request) async throws -> Reply
  }

  private struct State {
    var task: Task<Void, Never>?
    var isCancelled = false
    var isIdle = true
    var closesWhenIdle = false
  }

  private let number: Int
  private let socket: LoopbackSocket
  private let ledger: LoopbackLedger
  private let behavior: Behavior
  private let state = Mutex(State())

  init(number: Int, socket: LoopbackSocket, ledger: LoopbackLedger, behavior: Behavior) {
    self.number = number
    self.socket = socket
    self.ledger = ledger
    self.behavior = behavior
  }

  func start(on poller: LoopbackPoller) {
    let task = Task.detached { [self] in
      try? await serve(on: poller)
      close()
    }
    let isCancelled = state.withLock { state in
      if !state.isCancelled { state.task = task }
      return state.isCancelled
    }
    if isCancelled { task.cancel() }
  }

  func close() {
    socket.close()
    ledger.remove(number)
    cancelTask()
  }

  func closeWhenIdle() {
    let isIdle = state.withLock { state in
      state.closesWhenIdle = true
      return state.isIdle
    }
    if isIdle { close() }
  }

  /// Ends the handler and a script's waits. Bytes that have already arrived are still read.
  private func cancelTask() {
    let task = state.withLock { state in
      state.isCancelled = true
      return state.task.take()
    }
    task?.cancel()
  }

  private func serve(on poller: LoopbackPoller) async throws {
    try socket.attach(to: poller) { [self] in
      ledger.clientClosed(number)
      cancelTask()
    }
    var reader = LoopbackRequestReader(socket: socket, bodyLimit: behavior.bodyLimit)
    while true {
      try await reader.waitForFirstByte()
      state.withLock { $0.isIdle = false }
      var request = Request(connection: number)
      if let earlyReply = try await receive(&request, from: &reader) {
        _ = try await play(earlyReply, for: request)
        // Closing with bytes unread sends a reset, which could destroy the reply on its way.
        socket.finishSending()
        return try await reader.discardEverything()
      }
      let reply = try await answer { try await behavior.handler(request) }
      guard try await play(reply ?? [], for: request) else { return }
      let closes = state.withLock { state in
        state.isIdle = true
        return state.closesWhenIdle
      }
      if closes || request.header("Connection")?.lowercased() == "close" { return }
    }
  }

  /// Reads and records a request. Returns a reply if the request is not to be read to its end.
  private func receive(
    _ request: inout Request, from reader: inout LoopbackRequestReader
  ) async throws -> Reply? {
    defer { ledger.record(&request) }
    do {
      try await reader.readHead(into: &request)
      if let beforeBody = behavior.beforeBody,
        let reply = try await answer({ try await beforeBody(request) })
      {
        return reply
      }
      if request.header("Expect")?.lowercased() == "100-continue" {
        _ = try await play(.head(100), for: request)
      }
      try await reader.readBody(into: &request)
      request.isComplete = true
      return nil
    } catch let refusal as LoopbackRequestReader.Refusal {
      return .text(refusal.reason, status: refusal.status, headers: ["Connection": "close"])
    }
  }

  private func answer(_ handler: () async throws -> Reply?) async throws -> Reply? {
    do {
      return try await handler()
    } catch {
      try Task.checkCancellation()
      return .text("The LoopbackServer's handler threw: \(error)", status: 500)
    }
  }

  /// Returns false if the script ended the connection.
  private func play(_ reply: Reply, for request: Request) async throws -> Bool {
    for step in reply.steps {
      switch step {
      case .send(let bytes):
        try await socket.transmit(bytes)
      case .respond(let head, let body):
        try await socket.transmit(request.method == "HEAD" ? head : head + body)
      case .run(let action):
        try await action()
      case .generate(let next):
        var index = 0
        while let piece = try await next(index) {
          guard try await play(piece, for: request) else { return false }
          index += 1
          try Task.checkCancellation()
          // With a fast client nothing else would suspend, and the thread would never be shared.
          await Task.yield()
        }
      case .close:
        return false
      case .reset:
        socket.close(abruptly: true)
        return false
      }
    }
    return true
  }
}
