import Endpoints
import EndpointsCurl
import EndpointsTesting
import Foundation
import Testing

@Suite(.timeLimit(.minutes(3))) struct RecordingExecutorTests {
  private let cassette = Cassette()

  private struct Upload: Endpoint {
    struct Body: Encodable {
      let password: String
      let file = FilePart(data: Data([0, 0xFF, 0x0D, 0x0A]), filename: "a.bin")
    }
    typealias Response = String
    static var bodyEncoder: MultipartEncoder { MultipartEncoder() }
    static let definition = Definition<Self>(
      method: .post, path: "upload", options: RequestOptions(idempotency: .automaticKey))
    let body: Body
  }

  @Test func realTrafficReplaysOfflineWithOtherSecrets() async throws {
    let server = try LoopbackServer { .text("you sent \($0.target) \($0.header("X-Who") ?? "")") }
    defer { server.stop() }
    func call(_ executor: any RequestExecutor, _ secret: String) async throws -> [String] {
      let authenticators: [any EndpointAuthenticator] = [
        .query("k", value: secret + "/q"), .header("X-Who", value: secret + "-h"),
      ]
      var answers: [String] = []
      for authenticator in authenticators {
        let client = EndpointClient(
          PlainService(baseURL: server.baseURL), executor: executor, authenticator: authenticator)
        answers.append(try await client.send(Upload(body: .init(password: secret + "-p"))))
      }
      return answers
    }
    let direct = TransportConfiguration(proxy: .direct)
    let recorder = RecordingExecutor(wrapping: .automatic(configuration: direct), to: cassette.file)
    let live = try await call(recorder, "hunter2")
    try await recorder.save()
    server.stop()
    #expect(live == ["you sent /upload?k=hunter2%2Fq ", "you sent /upload hunter2-h"])
    #expect(try !cassette.text.contains("hunter2"))
    let player = try await ReplayExecutor(contentsOf: cassette.file)
    let replayed = try await call(player, "another")
    #expect(replayed == ["you sent /upload?k=REDACTED ", "you sent /upload REDACTED"])
    #expect(player.pendingResponseCount == 0)
  }

  @Test func everyKindOfBodyAndEndingSurvives() async throws {
    try cassette.write(Data())
    let upload = cassette.folder.appending(path: "upload")
    try Data([1, 0, 0xFE]).write(to: upload)
    var limited = RawRequest.to("/error")
    limited.options.maxErrorBytes = 2
    func exchanges() -> [(RawRequest, StubResponse)] {
      [
        (RawRequest.to("/a"), .text("first")),
        (RawRequest.to("/a"), .text("\u{FEFF}second\r\n\u{2028}")),
        (RawRequest.to("/b", body: .file(upload)), .status(201, body: RawBody(Data(0...255)))),
        (RawRequest.to("/b", body: .stream(RawBody("once"))), .status(204)),
        (
          RawRequest.to("/c", streams: true),
          .chunks(["a", .data(Data([0xC3])), .data(Data([0xA9]))])
        ),
        (RawRequest.to("/d", streams: true), .chunks(["a", "b", .failure(.connectionLost)])),
        (RawRequest.to("/e"), .failure(.connectionFailed)),
        (limited, .text("long", status: 500)),
      ]
    }
    let live = try await cassette.record(exchanges())
    #expect(live[5] == ["200", "a", "b", "connectionLost true"])
    #expect(live[7] == ["500 cut", "lo"])
    #expect(try await cassette.replay(exchanges().map(\.0)) == live)
  }

  @Test func aStreamIsLiveAndReplaysAsLeftEarly() async throws {
    let stub = StubExecutor(responses: [.chunks(["first", .hang])])
    let recorder = RecordingExecutor(wrapping: stub, to: cassette.file)
    let stream = RawRequest.to("/", streams: true)
    let first = try await recorder.execute(stream).body.first { _ in true }
    try await recorder.save()
    #expect(first == Data("first".utf8))
    #expect(try await cassette.replay([stream]) == [["200", "first", "connectionLost true"]])
  }

  @Test func recordingAgainChangesOnlyWhatChanged() async throws {
    func exchange(_ path: String, _ answer: String, date: String) -> (RawRequest, StubResponse) {
      (
        RawRequest.to(path, body: RawBody(#"{"pin":"hunter2"}"#)),
        .text(answer, headers: ["Date": date])
      )
    }
    try await cassette.record([exchange("/a", "1", date: "Mon"), exchange("/b", "2", date: "Mon")])
    let first = try cassette.text
    try await cassette.record([exchange("/b", "2", date: "Tue"), exchange("/a", "1", date: "Tue")])
    #expect(try cassette.text == first)
    try await cassette.record([exchange("/a", "1", date: "Wed"), exchange("/b", "3", date: "Thu")])
    #expect(try ["Mon", "Wed", "Thu"].map(cassette.text.contains) == [true, false, true])
    try await cassette.record([exchange("/a", "1", date: "Mon")], redacting: ["pin"])
    #expect(try !cassette.text.contains("hunter2"))
  }

  @Test func memoryIsBoundedAndTheRestIsKept() async throws {
    let large = String(repeating: "x", count: 2000)
    let stub = StubExecutor(responses: [.text(large), .chunks(["a", "\(large)"]), .text("fits")])
    let recorder = RecordingExecutor(wrapping: stub, to: cassette.file, maxBytes: 1000)
    for streams in [false, true] {
      let lines = await Cassette.transcript(recorder, RawRequest.to("/", streams: streams))
      #expect(lines.last?.contains("more than 1000 bytes. Raise maxBytes") == true)
    }
    _ = try await recorder.execute(RawRequest.to("/"))
    try await recorder.save()
    #expect(try await cassette.replay([RawRequest.to("/")]) == [["200", "fits"]])
  }

  @Test func anUnwritablePathIsAnError() async throws {
    try cassette.write(Data())
    let recorder = RecordingExecutor(
      wrapping: StubExecutor(), to: cassette.file.appending(path: "x"))
    let error = await #expect(throws: RecordingError.self) { try await recorder.save() }
    #expect(error?.errorDescription?.contains("test.har/x cannot be written") == true)
  }
}
