import Endpoints
import Foundation
import TestSupport
import Testing

/// What the library sends, as servers that nobody here wrote understand it.
@Suite(.enabled(if: Httpbin.isSupported)) struct RealServerTests {
  private struct Echo: Decodable {
    let method: String
    let args: [String: String]
    let form: [String: String]
    let files: [String: String]
    let headers: [String: String]
    let data: String
  }

  private struct Submit: Endpoint {
    typealias Response = Echo
    static let definition = Definition<Self>(
      method: .post, path: "anything",
      parameters: [.query("q", path: \.text), .form("f", path: \.text), .formValue("n", value: 1)],
      headers: ["X-Trace": .fieldValue(value: "t")])
    let text: String
    var queryItems: [URLQueryItem] { URLQueryItem(name: "k" + text, value: "v") }
  }

  private struct Send<Body: Encodable & Sendable, BodyEncoder: BodyEncoding & Defaulted>: Endpoint {
    typealias Response = Echo
    static var definition: Definition<Self> { Definition(method: .patch, path: "anything") }
    static var bodyEncoder: BodyEncoder { .standard }
    let body: Body
  }

  private func httpbin(_ kind: ExecutorKind) async throws -> EndpointClient<PlainService> {
    EndpointClient(PlainService(baseURL: try await Httpbin.shared.baseURL), executor: kind.make())
  }

  @Test(arguments: ExecutorKind.allCases)
  func anyTextSurvivesAQueryAndAForm(kind: ExecutorKind) async throws {
    let client = try await httpbin(kind)
    var random = SeededGenerator(seed: 1)
    for text in ["x+y &z=1", "", "%41"] + (0..<100).map({ _ in random.text() }) {
      let echo = try await client.send(Submit(text: text))
      let returned = [echo.args["q"], echo.form["f"], echo.args.first { $0.key != "q" }?.key]
      #expect(
        returned.map { Array(($0 ?? "?").utf8) } == [text, text, "k" + text].map { Array($0.utf8) })
      #expect(echo.form["n"] == "1" && echo.headers["X-Trace"] == "t")
    }
  }

  @Test(arguments: ExecutorKind.allCases)
  func anyTextSurvivesAPath(kind: ExecutorKind) async throws {
    struct Locate: Endpoint {
      typealias Response = String
      static let definition = Definition<Self>(path: "raw/\(path: \.text)/end")
      let text: String
    }
    let nginx = try await Nginx(server: "location /raw/ { return 200 $request_uri; }")
    let client = EndpointClient(PlainService(baseURL: nginx.url(.cleartext)), executor: kind.make())
    var random = SeededGenerator(seed: 2)
    // nginx itself refuses %00, and resolves dots even between escaped slashes.
    let texts = (0..<200).map { _ in random.text(length: 1...24) }
      .filter { !$0.utf8.contains(0) && !$0.contains("..") && $0 != "." }
    var segments: [Substring] = []
    for text in texts {
      let parts = try await client.send(Locate(text: text)).split(separator: "/")
      segments += parts.dropFirst().dropLast()
    }
    let decode =
      "import sys, urllib.parse as p\nfor s in sys.argv[1:]: print(p.unquote_to_bytes(s).hex())"
    let python = try await ChildProcess.run(
      ["/usr/bin/python3", "-c", decode] + segments.map(String.init))
    let expected = texts.map { $0.utf8.map { String(format: "%02x", $0) }.joined() }
    #expect(python.output.split(separator: "\n").map(String.init) == expected)
    #expect(texts.count > 100)
  }

  @Test(arguments: ExecutorKind.allCases)
  func eachBodyFormatIsUnderstood(kind: ExecutorKind) async throws {
    struct Upload: Encodable {
      let title = "a\r\nb"
      let memory = FilePart(data: Data("é".utf8), filename: "5\" résumé\n.pdf")
      let disk: FilePart
    }
    let client = try await httpbin(kind)
    let json = try await client.send(Send<_, JSONEncoder>(body: Ticket(id: 1)))
    #expect(json.method == "PATCH" && json.data == #"{"id":1}"#)
    #expect(json.headers["Content-Type"] == "application/json")
    let form = try await client.send(
      Send<_, FormEncoder>(body: ["rows": [["k": "a"], ["k": "b"]]]))
    #expect(form.form == ["rows[0][k]": "a", "rows[1][k]": "b"])
    #expect(try await client.send(Send<_, JSONEncoder>(body: "plain")).data == "plain")
    let folder = try ScratchFolder()
    let file = try folder.write("on disk", to: "a.txt")
    let parts = try await client.send(
      Send<_, MultipartEncoder>(body: Upload(disk: FilePart(fileURL: file))))
    #expect(parts.form == ["title": "a\r\nb"] && parts.files == ["memory": "é", "disk": "on disk"])
    withExtendedLifetime(folder) {}
  }

  @Test(arguments: ExecutorKind.allCases)
  func httpbinsAnswersAreRead(kind: ExecutorKind) async throws {
    struct Flags: Decodable { let gzipped, brotli, authenticated: Bool? }
    let client = EndpointClient(
      Forge(baseURL: try await Httpbin.shared.baseURL), executor: kind.make(),
      authenticator: .basic(username: "me", password: "p:w"))
    #expect(try await client.send(Fetch<Flags>(path: "gzip")).gzipped == true)
    #expect(try await client.send(Fetch<Flags>(path: "brotli")).brotli == true)
    #expect(try await client.send(Fetch<Flags>(path: "basic-auth/me/p:w")).authenticated == true)
    #expect(
      try await client.response(for: Fetch<Data>(path: "redirect/3")).head.url?.path == "/get")
    #expect(
      try await failure { try await client.send(Fetch<Data>(path: "basic-auth/a/b")) }.status == 401
    )
    #expect(
      try await failure { try await client.send(Fetch<Data>(path: "status/418")) }.status == 418)
  }

  @Test(arguments: ExecutorKind.allCases)
  func nginxsCompressedJSONIsDecoded(kind: ExecutorKind) async throws {
    let nginx = try await Nginx.shared
    let tickets = (0..<500).map(Ticket.init)
    let name = UUID().uuidString + ".json"
    _ = try nginx.publish(JSONEncoder().encode(tickets), as: name)
    let client = EndpointClient(Forge(baseURL: nginx.url(.cleartext)), executor: kind.make())
    let response = try await client.response(for: Fetch<[Ticket]>(path: "gzip/" + name))
    #expect(response.body == tickets && response.headers[.contentEncoding] == "gzip")
  }
}

private protocol Defaulted { static var standard: Self { get } }
extension FormEncoder: Defaulted { static var standard: Self { FormEncoder(arrayStyle: .indexed) } }
extension MultipartEncoder: Defaulted { static var standard: Self { MultipartEncoder() } }
extension JSONEncoder: Defaulted { static var standard: Self { JSONEncoder.apiDefault() as! Self } }
