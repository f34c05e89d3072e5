#if os(Linux)
  import Endpoints
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  /// An answer that comes before the upload is read is the call's result (RFC 9113, section 8.1).
  @Suite(.fewAtATime) struct HTTP2EarlyAnswerTests {
    /// What the server does about the rest of the upload.
    enum Rest: CaseIterable {
      case discarded, reset, windowWithheld

      var script: HTTP2Server.Script {
        switch self {
        case .discarded: .discardBody
        case .reset: .reset(.noError)
        case .windowWithheld: .hang
        }
      }
    }

    private static let upload = RawBody(Data(count: 5_000_000))
    private static let answers = [200, 401, 413].flatMap { status in
      [true, false].map { (status: status, hasLength: $0) }
    }
    private static let servers = [HTTP2Server.Mode.dual, .http2Only].flatMap { mode in
      Rest.allCases.map { (mode: mode, rest: $0) }
    }

    /// The limits that docs/curl.md lists. There the call may fail, but never misreads.
    private static func mayBeLost(
      _ answer: (status: Int, hasLength: Bool), _ server: (mode: HTTP2Server.Mode, rest: Rest)
    ) -> Bool {
      guard server.mode == .http2Only else {
        return answer == (200, false) && server.rest != .discarded
      }
      return !Libcurl.linked.showsFrames && (!answer.hasLength || server.rest == .reset)
    }

    @Test(arguments: answers, servers)
    func theCallGetsTheAnswer(
      answer: (status: Int, hasLength: Bool), server: (mode: HTTP2Server.Mode, rest: Rest)
    ) async throws {
      let early = HTTP2Server.Script.answer(
        "early", status: answer.status, hasLength: answer.hasLength)
      let pair = try await HTTP2Pair(server.mode, ["/upload": [[early, server.rest.script]]])
      let mayBeLost = Self.mayBeLost(answer, server)
      var options = RequestOptions.bounded
      if mayBeLost { options.idleTimeout = .seconds(3) }
      do {
        let response = try await pair.send(.post, "/upload", body: Self.upload, options: options)
        #expect(response.head.status.code == answer.status && response.text == "early")
      } catch let error as TransportError where mayBeLost {
        #expect([.connectionLost, .timedOut].contains(error.kind) && error.mayHaveBeenSent)
        let site = server.mode == .http2Only ? "HTTP/2 alone" : "HTTP/1.1"
        print(
          "Skipped an early \(answer.status) \(answer.hasLength ? "with" : "without") a length, "
            + "\(server.rest), on \(site): \(LoadedLibcurl.name) does not deliver it.")
      }
      #expect(try await pair.send(.post, "/next").text == "ok")
      #expect(pair.server.requests(to: "/upload").count == 1)
    }

    @Test(arguments: [200, 401, 413])
    func theCallGetsNginxsAnswer(status: Int) async throws {
      let nginx = try await Nginx(
        server: """
          location = /200 { return 200 'early'; }
          location = /401 { return 401; }
          location = /413 { client_max_body_size 1m; }
          """)
      defer { nginx.stop() }
      let executor = CurlExecutor.trusting(nginx.certificates)
      let request = RawRequest(
        method: .post, url: nginx.url(.tls, "/\(status)"), body: Self.upload, options: .bounded)
      // The second call meets whatever the first one left in the pool.
      for _ in 0..<2 {
        let response = try await executor.execute(request)
        #expect(response.head.status.code == status)
        #expect(response.text.contains(status == 200 ? "early" : "\(status)"))
      }
    }
  }
#endif
