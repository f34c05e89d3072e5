#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import Foundation
  import TestSupport
  import Testing

  struct CurlSocksLoginTests {
    @Test func aRejectedLoginIsNotBlamedOnAnEarlierRefusal() async throws {
      let port = try ReservedPort()
      let executor = CurlExecutor(
        configuration: TransportConfiguration(
          proxy: .socks5(host: "127.0.0.1", port: port.number, username: "user", password: "bad")))
      let url = try #require(URL(string: "http://\(Certificates.hostName)/"))
      let refusal = try await transportError { try await executor.get(url) }
      #expect(refusal.kind == .connectionFailed)

      let mock = try SocksMock(on: port)
      defer { mock.stop() }
      async let visit = mock.serveOnce(acceptsLogin: false)
      let error = try await transportError { try await executor.get(url) }
      #expect(await visit.credentials == ["user", "bad"])
      #expect(error.kind == .connectionFailed && !error.mayHaveBeenSent)
      let message = error.message.lowercased()
      #expect(!message.contains("connection refused"))
      #expect(["user", "login", "password"].contains { message.contains($0) }, "\(message)")
    }
  }
#endif
