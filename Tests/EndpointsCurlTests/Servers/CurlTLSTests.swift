#if os(Linux)
  import Endpoints
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  struct CurlTLSTests {
    private let nginx: Nginx
    private var certificates: Certificates { nginx.certificates }
    private let usesGnuTLS = LoadedLibcurl.name.contains("GnuTLS")

    init() async throws { nginx = try await Nginx.shared }

    private func executor(_ change: (inout TransportConfiguration) -> Void = { _ in })
      -> CurlExecutor
    {
      var configuration = TransportConfiguration(trust: .file(certificates.authority.certificate))
      change(&configuration)
      return .make(configuration)
    }

    private func info(
      _ executor: CurlExecutor, _ site: Nginx.Site = .tls, host: String = "127.0.0.1"
    )
      async throws -> Nginx.Info
    {
      let response = try await executor.get(nginx.url(site, "/info", host: host))
      return try JSONDecoder().decode(Nginx.Info.self, from: Data(response.text.utf8))
    }

    private func refusal(_ executor: CurlExecutor, _ site: Nginx.Site = .tls) async throws -> String
    {
      let error = try await transportError { try await executor.get(nginx.url(site, "/hello")) }
      #expect(error.kind == .tls && !error.mayHaveBeenSent, "\(error)")
      return error.message
    }

    @Test func speaksHTTP2UnlessToldNotTo() async throws {
      #expect(try await info(executor()).httpVersion == "HTTP/2.0")
      #expect(try await info(executor { $0.httpVersion = .http1 }).httpVersion == "HTTP/1.1")
      #expect(try await info(executor(), .cleartext).httpVersion == "HTTP/1.1")
    }

    @Test func customTrustWorksWithAFolderThatHoldsNothing() async throws {
      var library = Libcurl.linked
      library.version = 0x081500
      let file = certificates.authority.certificate
      for trust in [
        TransportConfiguration.CertificateTrust.file(file),
        .pem(try String(contentsOf: file, encoding: .utf8)),
      ] {
        let executor = CurlExecutor.make(TransportConfiguration(trust: trust), library: library)
        #expect(try await executor.get(nginx.url(.tls, "/hello")).head.status == 200)
        #expect(try await refusal(executor, .untrusted).contains("was refused"))
      }
    }

    @Test func aProxyOverTLSIsCheckedAgainstTheSystemsAuthorities() async throws {
      let executor = CurlExecutor.make(
        TransportConfiguration(trust: .file(certificates.authority.certificate)),
        environment: ["all_proxy": "https://127.0.0.1:\(nginx.port(.tls))"])
      #expect(try await refusal(executor, .cleartext).contains("The proxy's own certificate"))
    }

    @Test func aColdBurstSharesOneHTTP2Connection() async throws {
      let executor = executor()
      let connections = try await withThrowingTaskGroup(of: String.self) { group in
        for _ in 0..<20 { group.addTask { try await info(executor).connection } }
        return try await group.reduce(into: Set<String>()) { $0.insert($1) }
      }
      #expect(connections.count == 1)
    }

    @Test(arguments: [false, true])
    func speaksHTTP2InTheClearByPriorKnowledge(isProxied: Bool) async throws {
      let proxy = isProxied ? try await Tinyproxy() : nil
      defer { proxy?.stop() }
      let port = try ReservedPort()
      let server = try await Nginx(
        http: "server { listen 127.0.0.1:\(port.number) http2; return 200 $server_protocol; }")
      defer { server.stop() }
      let executor = executor {
        $0.httpVersion = .http2PriorKnowledge
        if let proxy { $0.proxy = .http(host: "127.0.0.1", port: proxy.port) }
      }
      let url = try #require(URL(string: "http://127.0.0.1:\(port.number)/"))
      for _ in 0..<3 {
        async let first = executor.get(url)
        async let second = executor.get(url)
        let texts = try await [first.text, second.text]
        #expect(texts == ["HTTP/2.0", "HTTP/2.0"])
      }
      #expect((proxy?.requestLines.first?.hasPrefix("CONNECT") == true) == isProxied)
    }

    /// With GnuTLS, Debian 12's libcurl gives the same words for a bad date as for a bad issuer.
    @Test(arguments: [
      (Nginx.Site.expired, "expired", "verification failed"),
      (.wrongHost, "subject name", "subject name"), (.untrusted, "issuer", "verification failed"),
    ])
    func refusesABadCertificateAndSaysWhy(site: Nginx.Site, openSSL: String, gnuTLS: String)
      async throws
    {
      #expect(try await refusal(executor(), site).contains(usesGnuTLS ? gnuTLS : openSSL))
    }

    @Test func theSystemDoesNotTrustAPrivateAuthority() async throws {
      #expect(try await refusal(.make()).contains("set trust"))
    }

    @Test func trustsOnlyTheAuthoritiesInPEMText() async throws {
      let executor = executor { $0.trust = .pem(certificates.otherAuthority.certificatePEM) }
      #expect(try await info(executor, .untrusted).status == "200")
      #expect(try await refusal(executor, .tls).contains("refused"))
    }

    @Test func unreadableAuthoritiesAreNamed() async throws {
      let missing = nginx.file("no-such-authority.pem")
      let message = try await refusal(executor { $0.trust = .file(missing) })
      // With GnuTLS, libcurl does not say which file it was.
      #expect(message.contains("Check trust") && (usesGnuTLS || message.contains(missing.path)))
      #expect(try await refusal(executor { $0.trust = .pem("junk") }).contains("Check trust"))
    }

    @Test func unverifiedTrustTakesAnyCertificateButStillChecksPins() async throws {
      for site in [Nginx.Site.expired, .wrongHost, .untrusted] {
        #expect(try await info(executor { $0.trust = .insecureUnverified }, site).status == "200")
      }
      let pinned = executor {
        ($0.trust, $0.pinnedPublicKeys) = (.insecureUnverified, [certificates.server.pin])
      }
      #expect(try await refusal(pinned, .untrusted).contains("pinnedPublicKeys"))
    }

    @Test func anyOnePinWillDo() async throws {
      let (right, wrong) = (certificates.server.pin, certificates.client.pin)
      #expect(
        try await info(executor { $0.pinnedPublicKeys = [wrong, "sha256//" + right] }).status
          == "200")
      #expect(
        try await refusal(executor { $0.pinnedPublicKeys = [wrong] }).contains("pinnedPublicKeys"))
    }

    @Test func holdsToTheMinimumVersion() async throws {
      let strict = executor { $0.minimumTLSVersion = .tls13 }
      #expect(try await info(executor(), .tls12Only).tlsVersion == "TLSv1.2")
      #expect(try await info(strict).tlsVersion == "TLSv1.3")
      #expect(try await refusal(strict, .tls12Only).contains("handshake"))
    }

    @Test func presentsAClientCertificateInEveryForm() async throws {
      let (client, password) = (certificates.client, Certificates.password)
      let lockedKey = try String(contentsOf: certificates.encryptedClientKey, encoding: .utf8)
      let forms: [TransportConfiguration.ClientCertificate] = [
        .files(certificate: client.certificate, key: client.key),
        .files(certificate: client.certificate, key: client.key, password: "needless"),
        .files(
          certificate: client.certificate, key: certificates.encryptedClientKey, password: password),
        .pem(certificate: client.certificatePEM, key: client.keyPEM),
        .pem(certificate: client.certificatePEM, key: client.keyPEM, password: "needless"),
        .pem(certificate: client.certificatePEM, key: lockedKey, password: password),
      ]
      for (index, form) in forms.enumerated() {
        await #expect(throws: Never.self, "form \(index)") {
          let seen = try await info(executor { $0.clientCertificate = form }, .mutualTLS)
          #expect(seen.clientSubject == "CN=client")
        }
      }
      #expect(try await executor().get(nginx.url(.mutualTLS, "/hello")).head.status == 400)
    }

    @Test func presentsPKCS12OrNamesTheWayOut() async throws {
      let data = try Data(contentsOf: certificates.clientPKCS12)
      let executor = executor {
        $0.clientCertificate = .pkcs12(data, password: Certificates.password)
      }
      if usesGnuTLS, Libcurl.linked.version < 0x080B00 {
        let error = try await transportError { try await executor.get(nginx.url(.mutualTLS)) }
        #expect(error.kind == .unsupported && !error.mayHaveBeenSent)
        #expect(error.message.contains(".pem") && error.message.contains("openssl pkcs12"))
      } else {
        #expect(try await info(executor, .mutualTLS).clientSubject == "CN=client")
      }
    }

    @Test(arguments: [nil, "not-the-password"])
    func aLockedKeyFailsWithoutAskingOrTellingThePassword(password: String?) async throws {
      let locked = executor {
        $0.clientCertificate = .files(
          certificate: certificates.client.certificate, key: certificates.encryptedClientKey,
          password: password)
      }
      let message = try await refusal(locked, .mutualTLS)
      #expect(message.contains("clientCertificate") && !message.contains("not-the-password"))
    }

    @Test func aHostOverrideKeepsTheNameForHostAndCertificate() async throws {
      let name = Certificates.hostName
      let seen = try await info(executor { $0.hostOverrides = [name: "127.0.0.1"] }, host: name)
      #expect(seen.serverName == name && seen.host == "\(name):\(nginx.port(.tls))")

      let byPort = executor {
        $0.hostOverrides = [
          name: "127.0.0.1:\(nginx.port(.expired))", "\(name):443": "127.0.0.1:\(nginx.port(.tls))",
        ]
      }
      #expect(try await byPort.get(#require(URL(string: "https://\(name)/hello"))).text == "hello")
    }

    @Test func timingsShowTheHandshakeAndThenReuse() async throws {
      let executor = executor()
      let first = try #require(try await executor.get(nginx.url(.tls, "/hello")).head.timings)
      let second = try #require(try await executor.get(nginx.url(.tls, "/hello")).head.timings)
      #expect(!first.reusedConnection && first.tlsHandshake > .zero)
      #expect(first.firstByte >= first.nameLookup + first.connect + first.tlsHandshake)
      #expect(second == TransferTimings(firstByte: second.firstByte, reusedConnection: true))
      #expect(second.firstByte > .zero)
    }

    @Test(arguments: [Nginx.Site.cleartext, .tls])
    func decodesGzip(site: Nginx.Site) async throws {
      let (name, text) = (UUID().uuidString, String(repeating: "squeeze me ", count: 100_000))
      try nginx.publish(Data(text.utf8), as: name)
      let response = try await executor().get(nginx.url(site, "/gzip/\(name)"))
      #expect(response.head.headers[.contentEncoding] == "gzip")
      #expect(response.text == text)
    }

    @Test(arguments: [Nginx.Site.cleartext, .tls])
    func largeBodiesGoUpAndComeBackThroughPauses(site: Nginx.Site) async throws {
      let executor = executor()
      let piece = Data((0..<65_521).map { UInt8(truncatingIfNeeded: $0 &* 31 &+ $0 >> 8) })
      let whole = (0..<100).reduce(into: Data()) { data, _ in data.append(piece) }
      let pieces = AsyncStream<Data> { stream in
        for _ in 0..<100 { stream.yield(piece) }
        stream.finish()
      }
      let file = nginx.file(String(try nginx.publish(whole).dropFirst("/files/".count)))
      for body in [RawBody(whole), .file(file), .stream(pieces)] {
        let url = nginx.url(site, "/files/\(UUID())")
        let stored = try await executor.execute(RawRequest(method: .put, url: url, body: body))
        #expect(stored.head.status == 201)
        var copy = Data()
        for try await chunk in try await executor.stream(url).body {
          copy.append(chunk)
          try await Task.sleep(for: .milliseconds(copy.count < 3 << 20 ? 30 : 0))
        }
        let buffered = try await executor.get(url).body.data
        let isSame = copy == whole && buffered == whole
        #expect(isSame)
      }
    }

    @Test func endingOneHTTP2StreamLeavesItsSiblingsAlone() async throws {
      let executor = executor()
      let target = try nginx.publish(Data(count: 8 << 20))
      let before = try await info(executor).connection
      let unread = try await executor.stream(nginx.url(.tls, target))
      for try await _ in try await executor.stream(nginx.url(.tls, target)).body { break }
      #expect(try await info(executor).connection == before)
      #expect(try await unread.body.collect(upTo: 8 << 20).count == 8 << 20)
    }
  }
#endif
