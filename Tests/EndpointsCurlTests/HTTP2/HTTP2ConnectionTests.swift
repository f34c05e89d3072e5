#if os(Linux)
  import Endpoints
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing

  /// Which calls share a connection, and when a connection is given up.
  @Suite(.fewAtATime) struct HTTP2ConnectionTests {
    enum Timeout: CaseIterable {
      case idle, total

      var options: RequestOptions {
        self == .idle
          ? RequestOptions(idleTimeout: .seconds(1)) : RequestOptions(totalTimeout: .seconds(1))
      }
    }

    @Test(arguments: [RequestMethod.get, .post], Timeout.allCases)
    func aSilentConnectionIsLeftAfterOneTimeout(method: RequestMethod, timeout: Timeout)
      async throws
    {
      let pair = try await HTTP2Pair(.dual, ["/last": [[.ok, .silence]]])
      try await pair.send(method, "/last")
      let error = try await transportError {
        try await pair.send(method, "/lost", options: timeout.options)
      }
      #expect(error.kind == .timedOut, "\(error)")
      for _ in 0..<3 { #expect(try await pair.send(method, "/later").text == "ok") }
      let later = pair.server.requests(to: "/later")
      #expect(later.map(\.connection) == [1, 1, 1])
      #expect(later.allSatisfy { $0.version == "HTTP/2" })
    }

    @Test(arguments: [RequestMethod.get, .post], Timeout.allCases)
    func aSlowCallDoesNotKillItsSiblings(method: RequestMethod, timeout: Timeout) async throws {
      let pair = try await HTTP2Pair(
        .dual, ["/slow": [.hang], "/held": [[.process, .wait(for: "timed out"), .answer("ok")]]])
      async let sibling = pair.send(method, "/held")
      try await pair.server.waitForRequests(1, to: "/held")
      let error = try await transportError {
        try await pair.send(method, "/slow", options: timeout.options)
      }
      #expect(error.kind == .timedOut, "\(error)")
      #expect(try await pair.send(method, "/later").text == "ok")
      pair.server.open("timed out")
      #expect(try await sibling.text == "ok")
      #expect(pair.server.requests(to: "/held").count == 1)
      #expect(pair.server.requests(to: "/slow").allSatisfy { $0.connection == 0 })
    }

    @Test(arguments: [HTTP2Server.Mode.dual, .http2Only], [false, true])
    func smallCallsShareOneConnection(mode: HTTP2Server.Mode, besideAStream: Bool) async throws {
      let pair = try await HTTP2Pair(
        mode,
        [
          "/events": [[.process, .head(), .text("a"), .wait(for: "done"), .end]],
          "/small": [[.wait(for: "all here"), .ok]],
        ])
      let stream = besideAStream ? try await pair.send(.get, "/events", streamed: true) : nil
      try await withThrowingDiscardingTaskGroup { group in
        for method in [RequestMethod.get, .post] {
          for _ in 0..<10 { group.addTask { try await pair.send(method, "/small") } }
        }
        try await pair.server.waitForRequests(20, to: "/small")
        pair.server.open("all here")
      }
      // POSTs may be kept apart from GETs.
      for (method, calls) in Dictionary(grouping: pair.server.requests(to: "/small"), by: \.method)
      {
        #expect(Set(calls.map(\.connection)).count == 1, "\(method)")
        #expect(calls.map(\.version) == Array(repeating: "HTTP/2", count: 10))
      }
      pair.server.open("done")
      if let stream { #expect(try await stream.collectText() == "a") }
    }

    @Test func aGETDoesNotWaitForAStreamThatIsShakingHands() async throws {
      let pair = HTTP2Pair(
        try await HTTP2Server(
          .http1Only, handshakeGate: "both started",
          scripts: ["/events": [[.process, .head(), .text("a"), .wait(for: "answered"), .end]]]))
      async let stream = pair.send(.get, "/events", streamed: true)
      try await eventually("a connection") { pair.server.connectionCount > 0 ? true : nil }
      let get = Task.immediate { try await pair.send(.get, "/small") }
      // The executor starts calls in order, so once this one is answered the GET has started too.
      let elsewhere = try LoopbackServer(always: .text("ok"))
      defer { elsewhere.stop() }
      _ = try await pair.executor.get(elsewhere.baseURL)
      pair.server.open("both started")
      #expect(try await get.value.text == "ok")
      pair.server.open("answered")
      #expect(try await stream.collectText() == "a")
    }
  }
#endif
