#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing

  struct CurlPoolTests {
    @Test func keepsNoMoreConnectionsThanAllowed() async throws {
      let go = LoopbackServer.Signal()
      let server = try LoopbackServer(always: [.wait(for: go), .text("ok")])
      defer { server.stop() }
      let executor = CurlExecutor.make(TransportConfiguration(maxPooledConnections: 2))
      try await withThrowingDiscardingTaskGroup { group in
        for _ in 0..<6 { group.addTask { _ = try await executor.get(server.baseURL) } }
        _ = try await server.waitForRequests(6)
        go.fire()
      }
      try await eventually("the surplus to close") { server.openConnectionCount <= 2 ? () : nil }
      #expect(try await executor.get(server.baseURL).head.timings?.reusedConnection == true)
    }

    @Test(arguments: [
      TransportConfiguration(maxPooledConnections: 0),
      TransportConfiguration(maxConnectionIdleTime: .zero),
    ])
    func poolingCanBeTurnedOff(configuration: TransportConfiguration) async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let executor = CurlExecutor.make(configuration)
      for _ in 0..<3 { _ = try await executor.get(server.baseURL) }
      #expect(server.connectionCount == 3)
    }

    @Test func aConnectionThatRestedTooLongIsNotReused() async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let executor = CurlExecutor.make(TransportConfiguration(maxConnectionIdleTime: .seconds(2)))
      _ = try await executor.get(server.baseURL)
      try await Task.sleep(for: .milliseconds(2100))
      _ = try await executor.get(server.baseURL)
      #expect(server.connectionCount == 2)
    }

    @Test func thousandsOfQueuedCallsCanFailAtOnce() async throws {
      let port = try ReservedPort()
      let url = try #require(URL(string: "http://127.0.0.1:\(port.number)/"))
      let executor = CurlExecutor.make(TransportConfiguration(maxRequestsPerHost: 1))
      let failures = await withTaskGroup(of: TransportError?.self) { group in
        for _ in 0..<5000 {
          group.addTask {
            do { _ = try await executor.get(url) } catch { return error as? TransportError }
            return nil
          }
        }
        return await group.reduce(0) { $0 + ($1?.kind == .connectionFailed ? 1 : 0) }
      }
      #expect(failures == 5000)
    }

    @Test func aPooledHandleCarriesNothingIntoTheNextRequest() async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let executor = CurlExecutor.make()
      let kinds: [(method: RequestMethod, size: Int?)] = [
        (.get, nil), (.head, nil), (.delete, nil), (.post, nil), (.post, 3), (.delete, 5),
        (.put, 100_000),
      ]
      for (method, size) in kinds.flatMap({ first in kinds.flatMap { [first, $0] } }) {
        let body = size.map { RawBody(Data(count: $0)) }
        let response = try await executor.execute(
          RawRequest(method: method, url: server.baseURL, body: body))
        let seen = try #require(server.requests.last)
        #expect(seen.method == method.rawValue && seen.body.count == size ?? 0)
        #expect(response.text == (method == .head ? "" : "ok"))
      }
      #expect(server.connectionCount == 1)
    }

    /// Answers the first request of each connection, and drops the connection on the second.
    private func flakyServer() throws -> LoopbackServer {
      try LoopbackServer { $0.index.isMultiple(of: 2) ? .text("ok") : .close }
    }

    @Test func reconnectingNeverWearsOutAHandle() async throws {
      let server = try flakyServer()
      defer { server.stop() }
      let executor = CurlExecutor.make()
      for _ in 0..<10 { #expect(try await executor.get(server.baseURL).text == "ok") }
      #expect(server.connectionCount == 10)
    }

    @Test func anIdempotentUploadIsRewoundOrFailsClearly() async throws {
      let server = try flakyServer()
      defer { server.stop() }
      let folder = try ScratchFolder()
      let data = Data((0..<600_000).map { UInt8(truncatingIfNeeded: $0 % 251) })
      @Sendable func chunks() -> AsyncStream<Data> {
        AsyncStream { stream in
          stream.yield(data)
          stream.finish()
        }
      }
      let executor = CurlExecutor.make()
      func put(_ body: RawBody) async throws -> RawResponse {
        try await executor.execute(RawRequest(method: .put, url: server.baseURL, body: body))
      }
      _ = try await executor.get(server.baseURL)
      for body in [
        RawBody(data), .file(try folder.write(data, to: "body")), .replayableStream(chunks),
      ] {
        let isWhole = try await put(body).text == "ok" && server.requests.last?.body == data
        #expect(isWhole)
      }
      let error = try await transportError { try await put(.stream(chunks())) }
      #expect(error.kind == .bodyNotReplayable && error.mayHaveBeenSent && server.requestCount == 8)
    }

    @Test(arguments: [RequestMethod.post, .put])
    func aFailedExpectationIsTheAnswer(method: RequestMethod) async throws {
      let server = try LoopbackServer(
        beforeBody: { $0.header("Expect") == nil ? nil : .text("no", status: 417) },
        handler: { _ in .text("sent again") })
      defer { server.stop() }
      let request = RawRequest(
        method: method, url: server.baseURL, headers: ["Expect": "100-continue"],
        body: RawBody(String(repeating: "a", count: 4 << 20)), options: .patient)
      let response = try await CurlExecutor.make().execute(request)
      #expect(response.head.status == 417 && ["", "no"].contains(response.text))
      #expect(server.requests.allSatisfy { $0.header("Expect") != nil })
    }

    @Test func aRefusalArrivesWhileTheProducerIsSilent() async throws {
      #expect(try await silentUpload(answeredWith: .status(413)).head.status == 413)
    }

    @Test func aDroppedConnectionEndsTheCallWhileTheProducerIsSilent() async throws {
      #expect(
        try await transportError { try await silentUpload(answeredWith: .close) }.kind
          == .connectionLost)
    }

    private func silentUpload(answeredWith reply: LoopbackServer.Reply) async throws -> RawResponse
    {
      let server = try LoopbackServer(
        beforeBody: { _ in [.delay(.milliseconds(100)), reply] }, handler: { _ in .text("ok") })
      defer { server.stop() }
      let (chunks, producer) = AsyncStream.makeStream(of: Data.self)
      defer { producer.finish() }
      producer.yield(Data([1]))
      let request = RawRequest(
        method: .post, url: server.baseURL, body: .stream(chunks),
        options: RequestOptions(totalTimeout: .seconds(120)))
      return try await CurlExecutor.make().execute(request)
    }
  }
#endif
