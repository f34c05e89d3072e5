#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import EndpointsTesting
  import Foundation
  import Testing

  struct CurlKeepAliveTests {
    @Test func openStreamsDoNotUseUpThePool() async throws {
      let server = try LoopbackServer {
        $0.path == "/stream" ? [.chunkedHead(), .chunk("a"), .hang] : .text("ok")
      }
      defer { server.stop() }
      let executor = CurlExecutor(
        configuration: TransportConfiguration(maxPooledConnections: 4, proxy: .direct))
      var streams: [RawResponse] = []
      for _ in 0..<4 { streams.append(try await executor.stream(server.url("/stream"))) }
      for _ in 0..<5 { _ = try await executor.get(server.baseURL) }
      withExtendedLifetime(streams) { #expect(server.connectionCount == 5) }
    }

    // The passing of real time is the subject here, since libcurl has a clock of its own.
    @Test(arguments: [(1_000, 1_700, 2), (300, 500, 2), (30_000, 500, 1)])
    func theIdleLimitIsExact(limit: Int, rest: Int, connections: Int) async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let executor = CurlExecutor(
        configuration: TransportConfiguration(
          maxConnectionIdleTime: .milliseconds(limit), proxy: .direct))
      _ = try await executor.get(server.baseURL)
      try await Task.sleep(for: .milliseconds(rest))
      _ = try await executor.get(server.baseURL)
      #expect(server.connectionCount == connections)
    }

    @Test func aLimitUnderASecondStillAllowsReuse() async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let executor = CurlExecutor(
        configuration: TransportConfiguration(
          maxConnectionIdleTime: .milliseconds(300), proxy: .direct))
      // On a loaded machine some of these may well be 300 ms apart, but not all.
      for _ in 0..<20 { _ = try await executor.get(server.baseURL) }
      #expect(server.connectionCount < 20)
    }
  }
#endif
