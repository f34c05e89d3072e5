#if URLSession && os(Linux)
  import Endpoints
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  /// `URLSession` trusts only the system's bundle, so each test runs again in a private mount
  /// namespace, where the test authority is mounted over that bundle.
  @Suite(
    .enabled("needs `unshare -m` and Debian's bundle of authorities") {
      if SessionFixtures.isRerun { return true }
      let probe = ["unshare", "-m", "mount", "--bind", systemBundle, systemBundle]
      return try await ChildProcess.run(probe).status == 0
    })
  struct URLSessionTLSTests {
    private func rerunTrustingTestAuthority(
      _ test: String = #function, with environment: [String: String]
    ) async throws {
      let authority = try await Certificates.shared.authority.certificate.path
      let script = #"mount --bind "$1" "$2" && shift 2 && exec "$@""#
      try await SessionFixtures.rerun(
        test, through: ["unshare", "-m", "sh", "-c", script, "sh", authority, systemBundle],
        environment: environment)
    }

    private func request(
      _ method: RequestMethod = .get, _ name: String, _ target: String, body: RawBody? = nil
    ) throws -> RawRequest {
      let url = URL(string: ProcessInfo.processInfo.environment[name, default: ""] + target)
      return RawRequest(method: method, url: try #require(url), body: body)
    }

    @Test func speaksHTTP2AndRefusesBadCertificates() async throws {
      guard SessionFixtures.isRerun else {
        let nginx = try await Nginx.shared
        let urls = Nginx.Site.allCases.map { ($0.rawValue, nginx.url($0).absoluteString) }
        return try await rerunTrustingTestAuthority(with: Dictionary(uniqueKeysWithValues: urls))
      }
      let executor = URLSessionExecutor()
      let answer = try await executor.execute(request(.get, "tls", "/info")).body.collect(
        upTo: 9999)
      #expect(try JSONDecoder().decode(Nginx.Info.self, from: answer).httpVersion == "HTTP/2.0")
      let (target, data) = ("/files/\(UUID())", SessionFixtures.bytes(500_000))
      _ = try await executor.execute(request(.put, "tls", target, body: RawBody(data)))
      let isStored = try await executor.execute(request(.get, "tls", target)).body.data == data
      #expect(isStored)
      for site in ["expired", "wrongHost", "untrusted"] {
        let error = try await SessionFixtures.failure {
          try await executor.execute(request(.post, site, "/"))
        }
        #expect(
          error?.kind == .tls && error?.mayHaveBeenSent == false, "\(site): \(error?.message ?? "")"
        )
      }
    }

    @Test func postsOverTLSAreSentOnceAndTheirSessionsEndSafely() async throws {
      guard SessionFixtures.isRerun else {
        // A site of its own without HTTP/2, where 444 closes the connection with no answer.
        let (port, identity) = (try ReservedPort(), try await Certificates.shared.server)
        let nginx = try await Nginx(
          http: """
            server {
              listen 127.0.0.1:\(port.number) ssl;
              ssl_certificate \(identity.certificate.path);
              ssl_certificate_key \(identity.key.path);
              location /hello { return 200; }
              location /drop { return 444; }
            }
            """, server: "location /drop { return 444; }")
        defer { withExtendedLifetime(port) { nginx.stop() } }
        try await rerunTrustingTestAuthority(with: [
          "http1": "https://127.0.0.1:\(port.number)", "http2": nginx.url(.tls).absoluteString,
        ])
        _ = try await nginx.accessLog(containing: "last", count: 2)
        return #expect(try await nginx.accessLog(containing: "/drop").count == 20)
      }
      for site in ["http1", "http2"] {
        for number in 0..<10 {
          let executor = URLSessionExecutor()
          _ = try await executor.execute(request(.get, site, "/hello"))
          _ = try await executor.execute(request(.post, site, "/hello"))
          let drop = try request(.post, site, "/drop", body: number < 5 ? nil : RawBody("charge"))
          let error = try await SessionFixtures.failure { try await executor.execute(drop) }
          #expect(
            error?.kind == .connectionLost && error?.mayHaveBeenSent == true,
            "\(error?.message ?? "")")
        }
        _ = try await URLSessionExecutor().execute(request(.post, site, "/hello?last"))
      }
    }

    @Test func aStreamThroughAProxyGetsTheServersHeadAndNotTheTunnels() async throws {
      guard SessionFixtures.isRerun else {
        let proxy = try await Tinyproxy()
        defer { proxy.stop() }
        try await rerunTrustingTestAuthority(with: [
          "tls": Nginx.shared.url(.tls).absoluteString, "https_proxy": proxy.url.absoluteString,
        ])
        return #expect(proxy.requestLines.first?.hasPrefix("CONNECT") == true)
      }
      var missing = try request(.get, "tls", "/files/missing")
      missing.streamsResponse = true
      #expect(try await URLSessionExecutor().execute(missing).head.status == 404)
    }
  }

  private let systemBundle = "/etc/ssl/certs/ca-certificates.crt"
#endif
