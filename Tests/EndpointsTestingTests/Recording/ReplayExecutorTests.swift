import Endpoints
import EndpointsTesting
import Foundation
import Testing

struct ReplayExecutorTests {
  private let cassette = Cassette()
  private let fixtures = URL(filePath: #filePath).deletingLastPathComponent().appending(
    path: "Fixtures")

  private var versionOneTraffic: [(RawRequest, StubResponse)] {
    var limited = RawRequest.to("/error")
    limited.options.maxErrorBytes = 2
    return [
      (RawRequest.to("/items?pin=1&page=2", headers: [.authorization: "x"]), .json("[1]")),
      (
        RawRequest.to("/blob", body: RawBody(Data([0, 1]))),
        .status(201, body: RawBody(Data([0xFF])))
      ),
      (RawRequest.to("/stream", streams: true), .chunks(["a", "bc", .failure(.connectionLost)])),
      (RawRequest.to("/left", streams: true), .chunks(["a", .failure(CancellationError())])),
      (RawRequest.to("/down"), .failure(.connectionFailed)),
      (limited, .text("long", status: 500)),
    ]
  }

  /// Users have files like this one. Never change it: a new version gets a new fixture.
  @Test func versionOneFilesOpen() async throws {
    try cassette.write(Data(contentsOf: fixtures.appending(path: "version-1.har")))
    let expected = [
      ["200", "[1]"], ["201", "/w=="], ["200", "a", "bc", "connectionLost true"],
      ["200", "a", "connectionLost true"], ["connectionFailed false"], ["500 cut", "lo"],
    ]
    #expect(try await cassette.replay(versionOneTraffic.map(\.0)) == expected)
  }

  @Test func whatIsWrittenIsVersionOne() async throws {
    func timeless(_ text: String) -> [Substring] {
      text.split(separator: "\n").filter { line in
        !["\"startedDateTime\"", "\"time\"", "\"wait\""].contains { line.contains($0) }
      }
    }
    try await cassette.record(versionOneTraffic, redacting: ["pin"])
    let pinned = try String(contentsOf: fixtures.appending(path: "version-1.har"), encoding: .utf8)
    #expect(try timeless(cassette.text) == timeless(pinned))
  }

  @Test func filesInTheShapeThatBrowsersExportOpen() async throws {
    let text = try String(contentsOf: fixtures.appending(path: "browser.har"), encoding: .utf8)
    let form = RawBody("b=2&a=x+y", contentType: "application/x-www-form-urlencoded")
    for encoding in [String.Encoding.utf8, .utf16] {
      let saved = "\u{FEFF}" + text.replacing("\n", with: "\r\n")
      try cassette.write(try #require((encoding == .utf8 ? saved : text).data(using: encoding)))
      let player = try await ReplayExecutor(contentsOf: cassette.file)
      let page = try await player.execute(RawRequest.to("/page?ids%5B%5D=1"))
      #expect(page.body.data == Data("café".utf8))
      #expect(page.head.headers[.contentType] == "text/plain; charset=utf-8")
      #expect(page.head.headers.values(for: .setCookie) == ["a=1", "b=2"])
      #expect(
        await Cassette.transcript(player, RawRequest.to("/form", body: form)) == ["200", "ok"])
      let blocked = await Cassette.transcript(player, RawRequest.to("/blocked"))
      #expect(blocked == ["connectionFailed true"])
      let bare = await Cassette.transcript(player, RawRequest.to("/large"))
      #expect(bare.last?.contains("lacks this response's body") == true)
    }
  }

  @Test func spellingDoesNotCountInAMatchButValuesDo() async throws {
    func post(_ query: String, _ json: String) -> RawRequest {
      RawRequest.to("/?" + query, body: RawBody(json))
    }
    let recorded = post("a=1&b=x+y&ts=1", #"{"a":[1,true,null],"b":"é","ts":1}"#)
    try await cassette.record([
      (recorded, .text("object")), (post("", "{\"a\":1,\"b\":2}\n{}\n"), .text("lines")),
      (RawRequest.to("/r", headers: [.range: "bytes=0-"]), .text("range")),
    ])
    let respelt = post("ts=2&b=x%20y&a=1", #"{"ts":2, "b":"\u00e9", "a":[1.0,true,null]}"#)
    let lines = try await cassette.replay(
      [
        post("a=hunter2&b=x+y", #"{"a":[true,1,null],"b":"é","ts":1}"#), respelt, respelt,
        post("", "{\"b\":2,\"a\":1}\n{}\n"), RawRequest.to("/r"),
      ], ignoring: ["ts"]
    ).map { $0.joined(separator: " ") }
    #expect(lines[0].contains("no unused entry for POST https://api.example/?a=REDACTED"))
    #expect(lines[0].contains("(differs in the query item a, the body)"))
    #expect(!lines[0].contains("hunter2"))
    #expect(lines[1] == "200 object")
    #expect(lines[2].contains("(already replayed)"))
    #expect(lines[3] == "200 lines")
    #expect(lines[4].contains("GET https://api.example/r (differs in the Range header)"))
  }

  @Test func aDamagedFileNamesThePlace() async throws {
    let good = try String(contentsOf: fixtures.appending(path: "version-1.har"), encoding: .utf8)
    let cases = [
      ("", "empty"), (String(good.prefix(600)), "line "), ("{}", "log is missing"),
      (
        good.replacing("\"status\" : 201", with: "\"status\" : \"x\""),
        "log.entries[1].response.status"
      ),
      (
        good.replacing("\"status\" : 201", with: "\"status\" : 7"), "log.entries[1].response.status"
      ),
      (
        good.replacing("/w==", with: "*"),
        "log.entries[1].response.content.text is not valid Base64"
      ),
      (good.replacing("base64", with: "rot13"), "log.entries[1].request.postData has an unknown"),
      (good.replacing("\"1 2\"", with: "\"1 -2\""), "log.entries[2]._endpoints.chunks"),
      (good.replacing("https://api.example/down", with: "/down"), "log.entries[4].request.url"),
      (#"{"log":{"_endpoints":{"version":2},"entries":7}}"#, "format version 2"),
      (#"{"log":{"version":"2.0","entries":[]}}"#, "log.version"),
    ]
    func problem() async -> String {
      do { return "opened \(try await cassette.replay([]))" } catch { return "\(error)" }
    }
    #expect(await problem().contains("test.har cannot be opened"))
    for (text, place) in cases {
      try cassette.write(Data(text.utf8))
      let message = await problem()
      #expect(message.contains(place) && message.contains(cassette.file.path), "\(message)")
    }
  }
}
