#if os(Linux)
  import Endpoints
  import Foundation
  import TestSupport
  import Testing

  /// A POST that the server may have read is never sent again, however its stream ends.
  @Suite(.fewAtATime) struct HTTP2SentOnceTests {
    struct Ending: Sendable, CustomTestStringConvertible {
      let testDescription: String
      let script: HTTP2Server.Script

      init(_ name: String, _ script: HTTP2Server.Script) {
        testDescription = name
        self.script = script
      }
    }

    private static let closes = [
      Ending("GOAWAY at the stream, close", [.goAway(last: .this), .close]),
      Ending("GOAWAY above the stream, close", [.goAway(last: .id(.max)), .closeNotify, .close]),
      Ending("GOAWAY with an error, close", [.goAway(last: .this, code: .internalError), .close]),
      // Only the last stream says what was processed. The code of a GOAWAY does not.
      Ending(
        "GOAWAY with REFUSED_STREAM, close", [.goAway(last: .this, code: .refusedStream), .close]),
      Ending("close", .close),
      Ending("close_notify, close", [.closeNotify, .close]),
      Ending("close_notify", .closeNotify),
      Ending("TCP reset", .abort),
    ]

    private static let codes: KeyValuePairs<String, HTTP2Server.ErrorCode> = [
      "INTERNAL_ERROR": .internalError, "CANCEL": .cancel, "NO_ERROR": .noError,
    ]

    private static let resets = codes.flatMap { name, code in
      [
        Ending(name, .reset(code)),
        Ending("\(name), close", [.reset(code), .close]),
        Ending("\(name), GOAWAY", [.reset(code), .goAway(last: .this)]),
      ]
    }

    @Test(arguments: closes + resets, ConnectionAge.allCases)
    func aProcessedPOSTIsNotSentAgain(ending: Ending, age: ConnectionAge) async throws {
      let pair = try await HTTP2Pair(.dual, ["/pay": [[.process, ending.script], .ok]])
      try await pair.prepare(age, for: .post)
      let error = try await transportError { try await pair.send(.post, "/pay") }
      #expect(error.kind != .timedOut && error.mayHaveBeenSent, "\(error)")
      #expect(pair.server.requests(to: "/pay").map(\.isProcessed) == [true])
      pair.expectFirstRequest(to: "/pay", cameOn: age)
    }

    @Test(arguments: [HTTP2RefusalTests.Refusal.goAway, .refusedStream], closes)
    func aRefusalDoesNotExcuseTheNextTry(refusal: HTTP2RefusalTests.Refusal, ending: Ending)
      async throws
    {
      let pair = try await HTTP2Pair(
        .dual, ["/pay": [refusal.script, [.process, ending.script], .ok]])
      try await pair.prepare(.reused, for: .post)
      let error = try await transportError { try await pair.send(.post, "/pay") }
      #expect(error.kind != .timedOut && error.mayHaveBeenSent, "\(error)")
      #expect(pair.server.requests(to: "/pay").count(where: \.isProcessed) == 1)
    }

    @Test func oneGOAWAYRepeatsOnlyThePOSTAboveItsLastStream() async throws {
      let pair = try await HTTP2Pair(
        .dual,
        [
          "/read": [[.process, .hang], .ok], "/unread": [[.goAway(last: .previous), .close], .ok],
        ])
      async let read = transportError { try await pair.send(.post, "/read") }
      try await eventually("the first POST") { pair.server.requests.first(where: \.isProcessed) }
      #expect(try await pair.send(.post, "/unread").text == "ok")
      let error = try await read
      #expect(error.kind != .timedOut && error.mayHaveBeenSent, "\(error)")
      #expect(pair.server.requests(to: "/read").count == 1)
      #expect(pair.server.requests(to: "/unread").count(where: \.isProcessed) == 1)
    }
  }
#endif
