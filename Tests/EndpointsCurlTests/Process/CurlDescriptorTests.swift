#if os(Linux)
  import Foundation
  import TestSupport
  import Testing

  @Suite(.serialized) struct CurlDescriptorTests {
    @Test(arguments: [("inTurn", 1_500), ("atOnce", 3_000)])
    func moreHostsThanDescriptorsAreAnsweredAndLeaveSomeFree(order: String, hosts: Int) async throws
    {
      let server = try await SocketServer()
      defer { server.stop() }
      let run = try await ProbeRun(
        "manyHosts", ["order": order, "hosts": hosts, "port": server.port])
      let (answered, shortages) = try (run.number("answered"), run.number("shortages"))
      #expect(answered == hosts, "\(run.outcome.output)")
      #expect(shortages == 0)
    }

    @Test func aChildProcessInheritsNothing() async throws {
      let nginx = try await Nginx.shared
      let outcome = try await ProbeRun(
        "child",
        [
          "url": nginx.url(.tls, "/hello"), "cleartext": nginx.url(.cleartext, "/hello"),
          "authority": nginx.certificates.authority.certificate.path,
        ]
      ).outcome
      let counts = outcome.output.components(separatedBy: "after the calls")
        .map { $0.ranges(of: " -> ").count }
      try #require(outcome.status == 0 && counts.count == 2, "\(outcome.errors)")
      #expect(counts[0] >= 3 && counts[1] == counts[0], "\(outcome.output)")
    }
  }
#endif
