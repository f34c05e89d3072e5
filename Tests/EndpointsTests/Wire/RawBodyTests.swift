import Endpoints
import Foundation
import TestSupport
import Testing

@Suite struct RawBodyTests {
  private func text(_ body: RawBody) async throws -> String {
    String(decoding: try await body.collect(upTo: .max), as: UTF8.self)
  }

  @Test func joinsBytesFilesAndStreams() async throws {
    let folder = try ScratchFolder()
    let file = try folder.write("0123456789", to: "f")
    let replayable = RawBody.replayableStream(length: 1) { RawBody.pieces("", "s") }
    let body = RawBody(concatenating: [
      RawBody(concatenating: [RawBody("<"), .file(file)]), .file(file, range: 2..<4), replayable,
      RawBody(">"),
    ])
    #expect(body.length == 15 && body.isReplayable && body.data == nil)
    for _ in 1...2 { #expect(try await text(body) == "<012345678923s>") }
    let open = RawBody(concatenating: [body, .pieces("x")])
    #expect(open.length == nil && !open.isReplayable && "\(open)" == "<body of unknown length>")
    #expect(RawBody(concatenating: [RawBody("a"), RawBody("b")]).text == "ab")
    withExtendedLifetime(folder) {}
  }

  @Test func aBodyThatIsNotWhatItClaimsIsAnError() async throws {
    let folder = try ScratchFolder()
    let file = try folder.write("0123", to: "f")
    let cases: [(RawBody, String)] = [
      (.file(folder.file("missing")), "No such file"), (.file(folder.url), "Is a directory"),
      (.file(file, range: 2..<5), "it has 4 bytes"),
      (.file(file, range: Int64.min..<Int64.max), "it has 4 bytes"),
      (.pieces("ab", length: 3), "shorter"), (.pieces("ab", "c", length: 2), "longer"),
      (.pieces("a", length: 0), "longer"), (.pieces("a", length: -1), "negative"),
    ]
    for (body, hint) in cases {
      let error = await #expect(throws: (any Error).self, "\(body)") { try await text(body) }
      #expect(error?.localizedDescription.contains(hint) == true)
    }
    withExtendedLifetime(folder) {}
  }

  @Test func aFileThatShrinksWhileItIsReadIsAnError() async throws {
    let folder = try ScratchFolder()
    var reader = try await BodyReader(opening: .file(folder.write("0123", to: "f")))
    try folder.write("", to: "f")
    let error = try await failure(TransportError.self) { try await reader.next() }
    #expect(error.kind == .fileAccess && error.message.contains("changed size"))
    withExtendedLifetime(folder) {}
  }
}
