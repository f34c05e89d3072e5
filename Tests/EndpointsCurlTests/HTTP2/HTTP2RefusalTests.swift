#if os(Linux)
  import Endpoints
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  /// A request that the server says it did not process is sent again (RFC 9113, section 8.7).
  @Suite(.fewAtATime) struct HTTP2RefusalTests {
    enum Refusal: CaseIterable {
      case goAway, goAwayThenClose, refusedStream, refusedStreamAfterTheBody

      var script: HTTP2Server.Script {
        switch self {
        case .goAway: .goAway(last: .previous)
        case .goAwayThenClose: [.goAway(last: .previous), .closeNotify, .close]
        case .refusedStream: .reset(.refusedStream)
        case .refusedStreamAfterTheBody: [.discardBody, .reset(.refusedStream)]
        }
      }
    }

    private static let methods: [RequestMethod] = [.post, .get]
    private static let calls = methods.flatMap { method in
      ConnectionAge.allCases.map { (method: method, age: $0) }
    }

    @Test(arguments: Refusal.allCases, calls)
    func aRefusedRequestIsSentAgain(
      refusal: Refusal, call: (method: RequestMethod, age: ConnectionAge)
    ) async throws {
      let pair = try await HTTP2Pair(.dual, ["/pay": [refusal.script, .ok]])
      try await pair.prepare(call.age, for: call.method)
      #expect(try await pair.send(call.method, "/pay").text == "ok")
      pair.expectFirstRequest(to: "/pay", cameOn: call.age)
      let processed = pair.server.requests(to: "/pay").filter(\.isProcessed)
      #expect(processed.map(\.bodyLength) == [call.method == .post ? 3 : 0])
    }

    @Test(arguments: Refusal.allCases, calls)
    func aRefusedRequestIsSentAgainBesideRunningGETs(
      refusal: Refusal, call: (method: RequestMethod, age: ConnectionAge)
    ) async throws {
      let pair = try await HTTP2Pair(
        .dual, ["/pay": [refusal.script, .ok], "/held": [[.wait(for: "paid"), .ok]]])
      async let first = pair.send(.get, "/held")
      async let second = pair.send(.get, "/held")
      try await pair.server.waitForRequests(2, to: "/held")
      try await pair.prepare(call.age, for: call.method)
      #expect(try await pair.send(call.method, "/pay").text == "ok")
      #expect(pair.server.requests(to: "/pay").count(where: \.isProcessed) == 1)
      pair.server.open("paid")
      // A close may take the GETs with it, but nothing else may disturb them.
      if refusal != .goAwayThenClose {
        #expect(try await [first.text, second.text] == ["ok", "ok"])
        #expect(pair.server.requests(to: "/held").count == 2)
      }
    }

    @Test(arguments: Refusal.allCases, calls)
    func endlessRefusalsEndInAnErrorThatSaysNothingWasSent(
      refusal: Refusal, call: (method: RequestMethod, age: ConnectionAge)
    ) async throws {
      let pair = try await HTTP2Pair(.dual, ["/pay": [refusal.script]])
      try await pair.prepare(call.age, for: call.method)
      let error = try await transportError { try await pair.send(call.method, "/pay") }
      #expect(error.kind == .connectionFailed, "\(error)")
      // Nobody listens for the reason why a GET's first try on a kept-alive connection failed.
      if call != (.get, .reused) { #expect(!error.mayHaveBeenSent) }
      #expect((2...50).contains(pair.server.requests(to: "/pay").count))
    }

    @Test(arguments: methods, ConnectionAge.allCases)
    func http11RequiredIsObeyed(method: RequestMethod, age: ConnectionAge) async throws {
      // A GET on a kept-alive connection hears the reason only on its second try.
      let demands = (method, age) == (.get, .reused) && !Libcurl.linked.needsFrameTap ? 2 : 1
      let pair = try await HTTP2Pair(
        .dual, ["/pay": Array(repeating: .reset(.http11Required), count: demands) + [.ok]])
      try await pair.prepare(age, for: method)
      #expect(try await pair.send(method, "/pay").text == "ok")
      pair.expectFirstRequest(to: "/pay", cameOn: age)
      let tries = pair.server.requests(to: "/pay")
      #expect(tries.map(\.version) == Array(repeating: "HTTP/2", count: demands) + ["HTTP/1.1"])
      #expect(tries.last?.bodyLength == (method == .post ? 3 : 0))
    }

    @Test func aLimitOfTwoStreamsLosesNoPOSTAndRepeatsNone() async throws {
      let targets = (0..<20).map { "/\($0)" }
      let scripts = targets.map { target -> (String, [HTTP2Server.Script]) in
        (target, [[.process, .wait(for: "full"), .answer(target)]])
      }
      let pair = HTTP2Pair(
        try await HTTP2Server(maxStreams: 2, scripts: Dictionary(uniqueKeysWithValues: scripts)))
      try await withThrowingDiscardingTaskGroup { group in
        for target in targets {
          group.addTask {
            let answer = try await pair.send(.post, target).text
            #expect(answer == target)
          }
        }
        try await eventually("two requests") { pair.server.requests.count >= 2 ? true : nil }
        pair.server.open("full")
      }
      #expect(pair.server.requests.filter(\.isProcessed).map(\.target).sorted() == targets.sorted())
    }
  }
#endif
