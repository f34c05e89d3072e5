#if os(Linux)
  import CCurl
  import Endpoints
  import EndpointsTesting
  import Foundation
  import Testing
  @testable import EndpointsCurl

  struct CurlSettingsTests {
    private typealias Configuration = TransportConfiguration

    @Test func aBadSettingFailsEachCallAndIsNamed() async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let rows: [(String, Configuration)] = [
        ("maxRequestsPerHost", Configuration(maxRequestsPerHost: 0)),
        ("maxPooledConnections", Configuration(maxPooledConnections: -1)),
        ("maxConnectionIdleTime", Configuration(maxConnectionIdleTime: .seconds(-1))),
        ("trust", Configuration(trust: .file(server.baseURL))),
        ("trust", Configuration(trust: .pem(""))),
        (
          "clientCertificate",
          Configuration(clientCertificate: .pkcs12(Data([1]), password: "hunter2\0"))
        ),
        ("pinnedPublicKeys[0]", Configuration(pinnedPublicKeys: ["c2hvcnQ="])),
        (
          "proxy",
          Configuration(proxy: .http(host: "http://u:hunter2@127.0.0.1", port: server.port))
        ),
        ("proxy", Configuration(proxy: .http(host: "127.0.0.1", port: 65_536))),
        (
          "proxy",
          Configuration(proxy: .socks5(host: "127.0.0.1", port: server.port, password: "hunter2\0"))
        ),
        ("unixSocketPath", Configuration(unixSocketPath: String(repeating: "s", count: 108))),
        (
          "excludedHosts[1]",
          Configuration(
            proxy: .http(host: "127.0.0.1", port: server.port, excludedHosts: ["a", "http://b"]))
        ),
        (
          "cannot go with a proxy",
          Configuration(proxy: .http(host: "127.0.0.1", port: server.port), unixSocketPath: "/s")
        ),
        (
          "cannot go with hostOverrides",
          Configuration(unixSocketPath: "/s", hostOverrides: ["a": "127.0.0.1"])
        ),
        ("hostOverrides", Configuration(hostOverrides: ["a": "u:hunter2@b"])),
      ]
      for (setting, configuration) in rows {
        let error = try await #require(throws: InvalidRequestError.self) {
          try await CurlExecutor.make(configuration).get(server.baseURL)
        }
        #expect(error.message.contains(setting) && !error.message.contains("hunter2"), "\(error)")
      }
      #expect(server.connectionCount == 0)
    }

    @Test func extremeButValidSettingsWork() async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let configuration = Configuration(
        maxRequestsPerHost: .max, maxPooledConnections: .max,
        maxConnectionIdleTime: .seconds(Int64.max))
      #expect(try await CurlExecutor.make(configuration).get(server.baseURL).text == "ok")
    }

    @Test(arguments: [
      ("HTTP/2", TransportConfiguration(httpVersion: .http2PriorKnowledge)),
      ("unixSocketPath", TransportConfiguration(unixSocketPath: "/s")),
    ])
    func aFeatureThatLibcurlLacksIsUnsupported(name: String, configuration: TransportConfiguration)
      throws
    {
      let bare = Libcurl(version: 0x075100, hasHTTP2: false, hasUnixSockets: false)
      let error = try #require(throws: TransportError.self) {
        try CurlSettings(configuration, environment: [:], library: bare)
      }
      #expect(error.kind == .unsupported && !error.mayHaveBeenSent)
      #expect(error.message.contains("libcurl 7.81.0") && error.message.contains(name))
    }

    @Test(arguments: [(UInt32(0x081400), String?.none), (0x081500, "/dev/null")])
    func customTrustTurnsOffTheSystemsFolder(version: UInt32, folder: String?) throws {
      var library = Libcurl.linked
      (library.version, library.tlsLibrary) = (version, .openSSL)
      for trust in [Configuration.CertificateTrust.pem("x"), .file(URL(filePath: "/ca.pem"))] {
        let tls = try TLSOptions(Configuration(trust: trust), environment: [:], library: library)
        let clearsFolder = tls.forServers.contains {
          if case .text(folder) = $0.value { $0.option == CURLOPT_CAPATH } else { false }
        }
        #expect(clearsFolder)
      }
    }
  }
#endif
