import Endpoints
import EndpointsTesting
import Foundation
import Testing

/// Values are read and written by shortcuts that depend on their kind and size.
struct ValueReadingTests {
  private struct Probe: Endpoint {
    struct Inner { let text: String }
    final class Shared: Sendable { let text = "class" }

    static let definition = Definition<Self>(
      path: "\(path: \.inner.text)/\(path: \.number)",
      parameters: [
        .query("computed", path: \.doubled), .query("shared", path: \.shared.text),
        .query("optional", path: \.optional?.text), .query("flag", path: \.flag),
      ])

    var flag = true
    var number = 1
    var inner = Inner(text: "a")
    var optional: Inner? = Inner(text: "some")
    let shared = Shared()
    var doubled: Int { number &* 2 }
  }

  private let client = EndpointClient(PlainService(host: "api.example"), executor: StubExecutor())

  @Test(arguments: [0, 9, 10, 99, 100, 999_999_999, 1_000_000_000, -1, .min, .max])
  func readsEveryKindOfProperty(number: Int) async throws {
    let target = try await client.rawRequest(for: Probe(number: number)).target
    #expect(target == "/a/\(number)?computed=\(number &* 2)&shared=class&optional=some&flag=true")
  }

  @Test(arguments: [84, 85, 86, 5000])
  func aTargetMayBeOfAnyLength(count: Int) async throws {
    let probe = Probe(inner: Probe.Inner(text: String(repeating: "é", count: count)))
    let path = try await client.rawRequest(for: probe).path
    #expect(path == "/" + String(repeating: "%C3%A9", count: count) + "/1")
  }

  @Test func aChangedCopyIsCheckedAgainAndLeavesTheOriginalAlone() async throws {
    let original = try await client.rawRequest(for: Probe())
    var copy = original
    try copy.validate()
    copy.headers["X-Note"] = "fine"
    try copy.validate()
    copy.headers["X-Note"] = "a\nb"
    #expect(throws: InvalidRequestError.self) { try copy.validate() }
    #expect(!original.headers.contains("X-Note") && copy.endpointName == "Probe")
  }
}
