#if os(Linux)
  import Endpoints
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  /// A scripted server, and an executor with the default configuration that trusts it.
  final class HTTP2Pair: Sendable {
    let server: HTTP2Server
    let executor: CurlExecutor

    init(_ server: HTTP2Server) {
      self.server = server
      executor = .trusting(server.certificates)
    }

    convenience init(
      _ mode: HTTP2Server.Mode = .dual, _ scripts: [String: [HTTP2Server.Script]] = [:]
    ) async throws {
      self.init(try await HTTP2Server(mode, scripts: scripts))
    }

    /// A POST has the body `pay` unless it is given another.
    @discardableResult
    func send(
      _ method: RequestMethod, _ target: String, body: RawBody? = nil, streamed: Bool = false,
      options: RequestOptions = .bounded
    ) async throws -> RawResponse {
      var request = RawRequest(
        method: method, url: server.url(target),
        body: body ?? (method == .post ? RawBody("pay") : nil), options: options)
      request.streamsResponse = streamed
      return try await executor.execute(request)
    }

    /// Downloads `/file`.
    func download(to file: URL) async throws {
      let client = EndpointClient(PlainService(baseURL: server.url()), executor: executor)
      _ = try await client.download(GetFile(), to: file, options: .bounded)
    }

    /// Leaves a kept-alive connection for `method` if `age` asks for one.
    func prepare(_ age: ConnectionAge, for method: RequestMethod) async throws {
      if age == .reused { try await send(method, "/warm") }
    }

    /// Checks that the first request to `target` came over HTTP/2, on the connection meant for it.
    func expectFirstRequest(
      to target: String, cameOn age: ConnectionAge,
      sourceLocation: SourceLocation = #_sourceLocation
    ) {
      let first = server.requests(to: target).first
      #expect(first?.version == "HTTP/2", sourceLocation: sourceLocation)
      #expect(first?.stream == (age == .new ? 1 : 3), sourceLocation: sourceLocation)
    }

    private struct GetFile: Endpoint {
      typealias Service = PlainService
      typealias Response = Data
      static var definition: Definition<Self> { Definition(path: "file") }
    }
  }

  /// libcurl repeats some requests by itself, but only on a connection that it has used before.
  enum ConnectionAge: CaseIterable { case new, reused }

  extension CurlExecutor {
    static func trusting(_ certificates: Certificates) -> CurlExecutor {
      .make(TransportConfiguration(trust: .file(certificates.authority.certificate)))
    }
  }

  extension Libcurl {
    /// Whether the executor learns how an HTTP/2 stream ended, by the trace or by the tap.
    var showsFrames: Bool { isAtLeast(8, 3) || !isAtLeast(7, 87) }
  }

  extension RequestOptions {
    /// Long enough for a loaded machine, and short enough that a hang soon fails its test.
    static let bounded = RequestOptions(connectTimeout: .seconds(20), totalTimeout: .seconds(20))
  }

  extension RawResponse {
    /// The whole body, whether or not it is streamed.
    func collectText() async throws -> String {
      String(decoding: try await body.collect(upTo: 1 << 20), as: UTF8.self)
    }
  }

  /// Lets only a few test cases run at once. All together they would run out of descriptors, and use
  /// up their time limits in waiting for the one process that serves them.
  struct FewAtATimeTrait: SuiteTrait, TestTrait, TestScoping {
    private actor Seats {
      private var free = 16
      private var waiters: [CheckedContinuation<Void, Never>] = []

      func take() async {
        if free > 0 { free -= 1 } else { await withCheckedContinuation { waiters.append($0) } }
      }

      func leave() {
        if waiters.isEmpty { free += 1 } else { waiters.removeFirst().resume() }
      }
    }

    private static let seats = Seats()

    var isRecursive: Bool { true }

    func scopeProvider(for test: Test, testCase: Test.Case?) -> Self? {
      testCase == nil ? nil : self
    }

    func provideScope(
      for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {
      await Self.seats.take()
      do {
        try await function()
      } catch {
        await Self.seats.leave()
        throw error
      }
      await Self.seats.leave()
    }
  }

  extension Trait where Self == FewAtATimeTrait {
    static var fewAtATime: Self { Self() }
  }
#endif
