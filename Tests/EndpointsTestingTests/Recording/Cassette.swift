import Endpoints
import EndpointsTesting
import Foundation

/// A recording in a folder of its own, which goes when the test ends.
final class Cassette: Sendable {
  let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString)
  var file: URL { folder.appending(path: "nested/test.har") }
  var text: String { get throws { try String(contentsOf: file, encoding: .utf8) } }

  deinit { try? FileManager.default.removeItem(at: folder) }

  /// The status and chunks of an exchange, and then its error.
  static func transcript(_ executor: any RequestExecutor, _ request: RawRequest) async -> [String] {
    var lines: [String] = []
    do {
      let response = try await executor.execute(request)
      lines.append("\(response.head.status)" + (response.isTruncated ? " cut" : ""))
      for try await chunk in response.body {
        lines.append(String(validating: chunk, as: UTF8.self) ?? chunk.base64EncodedString())
      }
    } catch let error as TransportError {
      lines.append("\(error.kind) \(error.mayHaveBeenSent)")
    } catch {
      lines.append("\(error)")
    }
    return lines
  }

  @discardableResult
  func record(_ exchanges: [(RawRequest, StubResponse)], redacting names: [String] = [])
    async throws -> [[String]]
  {
    let stub = StubExecutor(responses: exchanges.map(\.1))
    let recorder = RecordingExecutor(wrapping: stub, to: file, redacting: names)
    var transcripts: [[String]] = []
    for (request, _) in exchanges { transcripts.append(await Self.transcript(recorder, request)) }
    try await recorder.save()
    return transcripts
  }

  func replay(_ requests: [RawRequest], ignoring names: [String] = []) async throws -> [[String]] {
    let player = try await ReplayExecutor(contentsOf: file, ignoring: names)
    var transcripts: [[String]] = []
    for request in requests { transcripts.append(await Self.transcript(player, request)) }
    return transcripts
  }

  func write(_ data: Data) throws {
    try FileManager.default.createDirectory(
      at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
    try data.write(to: file)
  }
}

extension RawRequest {
  static func to(
    _ target: String, headers: RawHeaders = [:], body: RawBody? = nil, streams: Bool = false
  ) -> RawRequest {
    var request = RawRequest(
      method: body == nil ? .get : .post, url: URL(string: "https://api.example" + target)!,
      headers: headers, body: body)
    request.streamsResponse = streams
    return request
  }
}
