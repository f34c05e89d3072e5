#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing

  struct CurlRouteTests {
    private let origin: LoopbackServer

    init() throws { origin = try LoopbackServer(always: .text("origin")) }

    private func executor(through proxy: Tinyproxy, password: String, _ nginx: Nginx)
      -> CurlExecutor
    {
      .make(
        TransportConfiguration(
          trust: .file(nginx.certificates.authority.certificate),
          proxy: .http(host: "127.0.0.1", port: proxy.port, username: "user", password: password)))
    }

    @Test func anHTTPProxyCarriesCleartextAndTunnelsTLS() async throws {
      let proxy = try await Tinyproxy(credentials: ("user", "hunter2"))
      let nginx = try await Nginx(
        server: #"location = /seen { return 200 "[$http_proxy_authorization]"; }"#)
      defer { _ = (proxy.stop(), nginx.stop()) }
      let executor = executor(through: proxy, password: "hunter2", nginx)

      #expect(try await executor.get(origin.url("/a%2Fb?c")).text == "origin")
      let tunnelled = try await executor.get(nginx.url(.tls, "/seen"))
      #expect(tunnelled.text == "[]" && !tunnelled.head.headers.contains("Proxy-agent"))
      #expect(origin.requests.map { $0.header("Proxy-Authorization") } == [nil])
      #expect(
        proxy.requestLines == [
          "GET http://\(origin.authority)/a%2Fb?c HTTP/1.1",
          "CONNECT 127.0.0.1:\(nginx.port(.tls)) HTTP/1.1",
        ])
    }

    @Test func aRefusedTunnelIsExplainedWithoutThePassword() async throws {
      let proxy = try LoopbackServer(always: .status(407, headers: ["Proxy-Authenticate": "Basic"]))
      defer { proxy.stop() }
      let executor = CurlExecutor.make(environment: [
        "https_proxy": "http://user:hunter2@\(proxy.authority)"
      ])
      let url = try #require(URL(string: "https://\(origin.authority)/"))
      let error = try await transportError {
        try await executor.execute(RawRequest(method: .post, url: url, options: .patient))
      }
      #expect(error.kind == .connectionFailed && !error.mayHaveBeenSent)
      #expect(error.message.contains("407") && error.message.contains(proxy.authority))
      #expect(!"\(error) \(String(describing: error.underlyingError))".contains("hunter2"))
      #expect(origin.connectionCount == 0)
    }

    @Test(arguments: [LoopbackServer.Reply.status(403), .close, .reset, .hang])
    func aFailedTunnelLeavesNoCredentialsForTheNextCall(reply: LoopbackServer.Reply) async throws {
      let proxy = try LoopbackServer(always: reply)
      defer { proxy.stop() }
      let executor = CurlExecutor.make(environment: [
        "https_proxy": "http://user:hunter2@\(proxy.authority)"
      ])
      let url = try #require(URL(string: "https://\(origin.authority)/"))
      let tunnel = Task { try await executor.get(url) }
      _ = try await proxy.waitForRequests(1)
      _ = try? await proxy.waitForClose(ofConnection: 1, timeout: .milliseconds(200))
      tunnel.cancel()
      await #expect(throws: (any Error).self) { try await tunnel.value }
      #expect(try await executor.get(origin.baseURL).text == "origin")
      #expect(origin.requests.map { $0.header("Proxy-Authorization") } == [nil])
    }

    @Test func anUnreachableProxyIsNamedAndNotBypassed() async throws {
      let port = try ReservedPort()
      let executor = CurlExecutor.make(
        TransportConfiguration(proxy: .http(host: "127.0.0.1", port: port.number)))
      let error = try await transportError { try await executor.get(origin.baseURL) }
      #expect(
        error.kind == .connectionFailed
          && error.message.contains("proxy http://127.0.0.1:\(port.number)"))
      #expect(origin.connectionCount == 0)
    }

    @Test func credentialsGoToTheProxyAsWrittenAndNeverToAnExcludedHost() async throws {
      let proxy = try LoopbackServer(always: .text("proxy"))
      defer { proxy.stop() }
      let executors: [CurlExecutor] = [
        .make(
          TransportConfiguration(
            proxy: .http(
              host: "127.0.0.1", port: proxy.port, username: "me@x", password: "%41 :é",
              excludedHosts: [origin.authority]))),
        .make(environment: [
          "http_proxy": "http://me%40x:%2541%20:%C3%A9@\(proxy.authority)/",
          "NO_PROXY": "a,\(origin.authority)",
        ]),
      ]
      for executor in executors {
        for _ in 0..<2 {
          #expect(try await executor.get(proxy.url("/far")).text == "proxy")
          #expect(try await executor.get(origin.baseURL).text == "origin")
        }
      }
      let expected = "Basic " + Data("me@x:%41 :é".utf8).base64EncodedString()
      #expect(
        proxy.requests.map { $0.header("Proxy-Authorization") }
          == Array(repeating: expected, count: 4))
      #expect(
        origin.requests.map { $0.header("Proxy-Authorization") } == Array(repeating: nil, count: 4))
    }

    @Test func theProcessEnvironmentAppliesUnlessTheSettingSaysOtherwise() async {
      await #expect(processExitsWith: .success) {
        let server = try LoopbackServer {
          .text($0.target.hasPrefix("http://") ? "proxied" : "direct")
        }
        setenv("http_proxy", server.baseURL.absoluteString, 1)
        setenv("no_proxy", "elsewhere.test", 1)
        let executors: [CurlExecutor] = [
          .automatic, .automatic(configuration: TransportConfiguration(proxy: .direct)),
        ]
        var answers: [String] = []
        for executor in executors { answers.append(try await executor.get(server.baseURL).text) }
        server.stop()
        precondition(answers == ["proxied", "direct"])
      }
    }

    @Test(arguments: [[], ["user", "p%41ss"]])
    func aSOCKSProxyGetsTheNameAndTheCredentials(credentials: [String]) async throws {
      let mock = try SocksMock()
      defer { mock.stop() }
      async let visit = mock.serveOnce()
      let proxy = TransportConfiguration.ProxySetting.socks5(
        host: "127.0.0.1", port: mock.port, username: credentials.first, password: credentials.last)
      let url = try #require(URL(string: "http://localhost:\(origin.port)/a"))
      #expect(
        try await CurlExecutor.make(TransportConfiguration(proxy: proxy)).get(url).text == "socks")
      let seen = await visit
      #expect(seen.credentials == credentials && seen.destination == "localhost:\(origin.port)")
      #expect(seen.request.hasPrefix("GET /a HTTP/1.1") && !seen.request.contains("Authorization"))
    }

    private struct ListContainers: Endpoint {
      struct Container: Decodable, Equatable { let id: String }
      typealias Response = [Container]
      static let definition = Definition<Self>(
        path: "containers/json", parameters: [.query("all", path: \.all)])
      let all: Bool
    }

    @Test func aDockerStyleAPIWorksOverAUnixSocket() async throws {
      let nginx = try await Nginx(
        server:
          #"location = /v1.43/containers/json { return 200 '[{"id":"$server_addr $host $args"}]'; }"#
      )
      defer { nginx.stop() }
      let executor = CurlExecutor.make(
        TransportConfiguration(unixSocketPath: nginx.socketPath),
        environment: ["http_proxy": origin.authority])
      let base = try #require(URL(string: "http://docker/v1.43"))
      let containers = try await EndpointClient(PlainService(baseURL: base), executor: executor)
        .send(ListContainers(all: true))
      #expect(containers.map(\.id) == ["unix:\(nginx.socketPath) docker all=true"])
      #expect(origin.connectionCount == 0)
    }

    @Test func aMissingUnixSocketIsNamed() async throws {
      let folder = try ScratchFolder()
      let path = folder.file("gone.sock").path
      let executor = CurlExecutor.make(TransportConfiguration(unixSocketPath: path))
      let error = try await transportError { try await executor.get(origin.baseURL) }
      #expect(error.kind == .connectionFailed && error.message.contains(path), "\(error)")
    }
  }
#endif
