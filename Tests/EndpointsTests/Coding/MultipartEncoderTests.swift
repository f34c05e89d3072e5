import Endpoints
import Foundation
import TestSupport
import Testing

@Suite struct MultipartEncoderTests {
  /// The body with its boundary spelt `B` and each CRLF as `|`.
  private func text(of body: RawBody) async throws -> String {
    let type = try #require(body.contentType.flatMap(ContentType.init(parsing:)))
    #expect(type.essence == "multipart/form-data")
    return String(decoding: try await body.collect(upTo: 1 << 20), as: UTF8.self)
      .replacingOccurrences(of: try #require(type.parameters["boundary"]), with: "B")
      .replacingOccurrences(of: "\r\n", with: "|")
  }

  @Test func writesFieldsDataAndFilesInOrder() async throws {
    struct Upload: Encodable {
      var isPublic = true
      var blob = Data("raw".utf8)
      var files = [FilePart(data: Data("é".utf8), filename: "a.TXT")]
      var absent: FilePart?
    }
    let fields = FormEncoder(arrayStyle: .brackets, keyStrategy: .convertToSnakeCase)
    let body = try MultipartEncoder(fields: fields).encodeBody(Upload())
    let expected = """
      --B|Content-Disposition: form-data; name="is_public"||true|\
      --B|Content-Disposition: form-data; name="blob"|Content-Type: application/octet-stream||raw|\
      --B|Content-Disposition: form-data; name="files[]"; filename="a.TXT"|\
      Content-Type: text/plain||é|--B--|
      """
    #expect(try await text(of: body) == expected)
  }

  @Test(arguments: [
    ("5\" résumé.pdf", "5%22 résumé.pdf"), ("a\r\nX: y\0", "a%0D%0AX: y%00"), (#"a\"#, #"a\\"#),
  ])
  func namesCannotBreakOutOfTheirQuotes(name: String, escaped: String) async throws {
    let file = FilePart(data: Data("x".utf8), filename: name, contentType: "a/b")
    let expected = """
      --B|Content-Disposition: form-data; name="\(escaped)"; filename="\(escaped)"|\
      Content-Type: a/b||x|--B--|
      """
    #expect(try await text(of: MultipartEncoder().encodeBody([name: file])) == expected)
  }

  @Test func eachBodyHasItsOwnBoundary() throws {
    let types = try (0..<20).map { _ in try MultipartEncoder().encodeBody(["a": 1]).contentType }
    #expect(Set(types).count == 20)
  }

  @Test func aFileIsNotReadUntilTheBodyIs() async throws {
    let url = FileManager.default.temporaryDirectory.appendingPathComponent("\(UUID()).csv")
    let body = try MultipartEncoder().encodeBody(["f": FilePart(fileURL: url)])
    await #expect(throws: TransportError.self) { try await body.collect(upTo: 1000) }

    try Data("a,b".utf8).write(to: url)
    defer { try? FileManager.default.removeItem(at: url) }
    let ending = "filename=\"\(url.lastPathComponent)\"|Content-Type: text/csv||a,b|--B--|"
    #expect(try await text(of: body).hasSuffix(ending))
    let count = try await body.collect(upTo: 1000).count
    #expect(body.length == Int64(count))
  }

  @Test func theContentTypeIsTheGivenOneThenTheBodysThenAGuess() {
    let typed = RawBody(contentType: "a/body")
    let parts = [
      FilePart(body: typed, filename: "x.png", contentType: "a/given"),
      FilePart(body: typed, filename: "x.png"), FilePart(body: RawBody(), filename: "x.y.png"),
      FilePart(body: RawBody(), filename: "png"),
    ]
    #expect(
      parts.map(\.contentType) == ["a/given", "a/body", "image/png", "application/octet-stream"])
  }

  @Test func aLineBreakInAContentTypeIsRefused() {
    let file = FilePart(data: Data(), filename: "a", contentType: "a/b\r\nX: y")
    let error = #expect(throws: InvalidRequestError.self) {
      try MultipartEncoder().encodeBody(["f": file])
    }
    #expect(error?.message.hasPrefix("f has a content type that holds a line break") == true)
  }

  @Test func anotherEncoderRefusesAFile() {
    let error = #expect(throws: InvalidRequestError.self) {
      try JSONEncoder.apiDefault().encodeBody(["f": FilePart(data: Data(), filename: "a")])
    }
    #expect(error?.message == "f is a file; set the endpoint's bodyEncoder to MultipartEncoder().")
  }
}
