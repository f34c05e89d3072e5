#if os(Linux)
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  @Suite(.serialized) struct CurlStreamCostTests {
    private let nginx: Nginx
    private var authority: String { nginx.certificates.authority.certificate.path }

    init() async throws { nginx = try await Nginx.shared }

    /// The target of a file of zeros, which is sparse and so takes no room.
    private func publish(megabytes: Int) throws -> String {
      let name = UUID().uuidString
      let target = try nginx.publish(Data(), as: name)
      try #require(truncate(nginx.file(name).path, megabytes << 20) == 0)
      return target
    }

    @Test(arguments: ["automatic", "http2"])
    func unreadStreamsDoNotFillMemoryWhileOneIsRead(version: String) async throws {
      let run = try await ProbeRun(
        "manyStreams",
        [
          "first": nginx.url(.tls, publish(megabytes: 64)), "hello": nginx.url(.tls, "/hello"),
          "url": nginx.url(.tls, publish(megabytes: 12)), "authority": authority,
          "version": version,
        ])
      #expect(try run.number("firstBytes") == 64 << 20)
      #expect(try run.number("otherBytes") == 29 * (12 << 20))
      let peak = try run.number("peakMegabytes")
      // These versions take in a stream's whole HTTP/2 window, of 10 MB, before it can be paused.
      let fillsWindows =
        version == "http2" && Libcurl.linked.isAtLeast(8, 1) && !Libcurl.linked.isAtLeast(8, 7)
      if !ProbeRun.isSanitized { #expect(peak < (fillsWindows ? 400 : 100)) }
    }

    @Test(arguments: [Nginx.Site.cleartext, .tls])
    func aRestingReaderCostsNeitherMemoryNorTime(site: Nginx.Site) async throws {
      let run = try await ProbeRun(
        "restingReader", ["url": nginx.url(site, publish(megabytes: 200)), "authority": authority])
      let (growth, time) = try (run.number("grownMegabytes"), run.number("cpuMilliseconds"))
      #expect(try run.number("bytes") == 200 << 20)
      #expect(growth < 24)
      #expect(time < 250)
    }
  }
#endif
