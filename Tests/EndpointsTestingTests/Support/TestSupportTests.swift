import Foundation
import TestSupport
import Testing

/// Other tests trust these fixtures, so they are checked with a client that is not ours.
@Suite(.enabled(if: Nginx.isSupported)) struct TestSupportTests {
  private func curl(_ arguments: String...) async throws -> ChildProcess.Outcome {
    try await ChildProcess.run(["curl", "-q", "-sS"] + arguments)
  }

  @Test func aChildReportsItsStatusAndTakesWordsAsTheyAre() async throws {
    let outcome = try await ChildProcess.run([
      "sh", "-c", #"echo "$0"; echo e >&2; exit 3"#, "$(a) b",
    ])
    #expect(outcome.status == 3 && outcome.output == "$(a) b\n" && outcome.errors == "e\n")
  }

  @Test func aChildsDescendantsEndWithItsOwner() async throws {
    var child: ChildProcess? = try ChildProcess(["sh", "-c", "sleep 600 & echo $!; wait"])
    let pid = try await eventually("a pid") { Int(child!.output.dropLast()) }
    child = nil
    try await eventually("the grandchild to end") {
      let status = (try? String(contentsOfFile: "/proc/\(pid)/stat", encoding: .utf8)) ?? ") Z"
      return status.contains(") Z") ? true : nil
    }
  }

  @Test func eachBadCertificateIsBadForItsOwnReason() async throws {
    let nginx = try await Nginx.shared
    let authority = nginx.certificates.authority.certificate.path
    let table: [(Nginx.Site, String)] = [
      (.cleartext, "HTTP/1.1"), (.tls, "HTTP/2.0"), (.tls12Only, "TLSv1.2"), (.expired, "expired"),
      (.wrongHost, "subject name"), (.untrusted, "issuer"), (.mutualTLS, "No required SSL"),
    ]
    for (site, expected) in table {
      let outcome = try await curl("--cacert", authority, nginx.url(site, "/info").absoluteString)
      #expect((outcome.output + outcome.errors).contains(expected), "\(site)")
    }
  }

  @Test func nginxTakesTheClientCertificateAndMatchesItsPin() async throws {
    let nginx = try await Nginx.shared
    let keys = nginx.certificates
    let outcome = try await curl(
      "--cacert", keys.authority.certificate.path, "--pinnedpubkey", "sha256//\(keys.server.pin)",
      "--cert", keys.client.certificate.path, "--key", keys.client.key.path,
      nginx.url(.mutualTLS, "/info").absoluteString)
    let info = try JSONDecoder().decode(Nginx.Info.self, from: Data(outcome.output.utf8))
    #expect(info.clientSubject == "CN=client")
  }

  @Test func nginxServesAndLogsRangesOverItsUnixSocket() async throws {
    let nginx = try await Nginx.shared
    let target = try nginx.publish(Data("0123456789".utf8))
    let outcome = try await curl(
      "--unix-socket", nginx.socketPath, "-r", "7-", "http://localhost\(target)")
    let log = try await nginx.accessLog(containing: target)
    #expect(outcome.output == "789" && log[0].status == "206")
  }

  @Test func httpbinAnswersAChunkedUploadThroughTheProxy() async throws {
    let url = try await Httpbin.shared.url("/post").absoluteString
    let proxy = try await Tinyproxy(credentials: ("user", "secret"))
    let refused = try await curl("-i", "-x", proxy.url.absoluteString, url)
    let passed = try await curl(
      "-p", "-x", proxy.url.absoluteString, "-U", "user:secret", "-H", "Transfer-Encoding: chunked",
      "-d", "key=marker", url)
    #expect(refused.output.contains(" 407 ") && passed.output.contains("marker"))
    #expect(proxy.requestLines.map { $0.prefix(4) } == ["GET ", "CONN"])
  }
}
