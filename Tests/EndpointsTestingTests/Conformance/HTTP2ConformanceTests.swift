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
    "connection.refusalSaysNothingWasSent": "A refused connection never gets to a protocol.",
  ]

  @Test(
    .enabled(if: HTTP2Server.isSupported),
    arguments: ConformanceCase.all.filter { leftOut[$0.name] == nil })
  func curlConformsOverHTTP2(to rule: ConformanceCase) async throws {
    let gateway = try await HTTP2Gateway.shared
    try await rule.run { gateway.executor(.curl, configuration: $0) }
  }

  @Test func everyRuleLeftOutIsACase() {
    #expect(Set(ConformanceCase.all.map(\.name)).isSuperset(of: Self.leftOut.keys))
  }
}
