import Endpoints
import EndpointsTesting
import TestSupport
import Testing

struct HTTP2ConformanceTests {
  /// The rules that have no meaning over HTTP/2, each with the reason.
  private static let leftOut = [
    "request.headersKeepOrderCaseAndRepeats": "HTTP/2 sends every field name in lower case.",
    "response.headersKeepOrderCaseAndRepeats": "HTTP/2 sends every field name in lower case.",
    "response.anySplitGivesTheSameResponse": "It splits HTTP/1.1's text, which the gateway reads.",
    "response.foldedLinesAreJoined": "HTTP/2 has no lines to fold.",
    "response.looseSyntaxIsAccepted": "HTTP/2 has no status line, separators or line ends.",
    "connection.lateBodyOfA204DoesNotReachTheNextCall": "On HTTP/2 a body has its own stream.",
    "connection.refusalSaysNothingWasSent": "A refused connection never gets to a protocol.",
  ]

  @Test(
    .enabled(if: HTTP2Server.isSupported),
    arguments: ConformanceCase.all.filter { leftOut[$0.name] == nil })
  func curlConformsOverHTTP2(to rule: ConformanceCase) async throws {
    if LoadedLibcurl.skips(rule) { return }
    let gateway = try await HTTP2Gateway.shared
    do {
      // An idle connection is closed after about two minutes. With a limit that long, the close would
      // hide a cancelled stream that was never reset.
      try await rule.run(timeLimit: .seconds(90)) { gateway.executor(.curl, configuration: $0) }
    } catch {
      guard rule.name == "upload.earlyAnswerIsDelivered", LoadedLibcurl.dropsAnswerBeforeReset
      else { throw error }
      #expect(error.reason.contains("this libcurl loses such an answer"), "\(error)")
      print(
        "Skipped \(rule.name) over HTTP/2: \(LoadedLibcurl.name) drops what arrives with a reset.")
    }
  }

  /// What is left of the two rules about order, case and repeats.
  @Test(.enabled(if: HTTP2Server.isSupported))
  func headersKeepOrderAndRepeatsOverHTTP2() async throws {
    let server = try LoopbackServer(
      always: .status(200, headers: ["x-z": "1", "X-A": "2", "x-z": "3"]))
    defer { server.stop() }
    let executor = try await HTTP2Gateway.shared
      .executor(.curl, configuration: TransportConfiguration())
    let response = try await executor.execute(
      RawRequest(url: server.baseURL, headers: ["x-z": "1", "X-A": "2", "x-z": "3"]))
    let sent = try #require(server.requests.first).headers.map { "\($0.name)=\($0.value)" }
    let received = response.head.headers.map { "\($0.name.name)=\($0.value)" }
    for lines in [sent, received] {
      #expect(lines.filter { $0.hasPrefix("x-") } == ["x-z=1", "x-a=2", "x-z=3"])
    }
  }

  @Test func everyRuleLeftOutIsACase() {
    #expect(Set(ConformanceCase.all.map(\.name)).isSuperset(of: Self.leftOut.keys))
  }
}
