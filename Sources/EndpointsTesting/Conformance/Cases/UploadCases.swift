import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension ConformanceCase {
  static let uploadCases: [ConformanceCase] = [
    ConformanceCase("upload.bytesArriveUnchanged") { trial in
      for count in [0, 1, 70_000, 3 << 20] {
        try await trial.requireUpload(RawBody(Payload.bytes(count)), gives: Payload.bytes(count))
      }
    },
    ConformanceCase("upload.anyMethodCarriesABody") { trial in
      for method in [RequestMethod.post, .put, .patch, .delete, "QUERY"] {
        let seen = try await trial.received(method, body: RawBody("é", contentType: "a/b"))
        try require(
          "the request", [seen.method, seen.header("Content-Type"), seen.text],
          is: [method.rawValue, "a/b", "é"])
      }
    },
    ConformanceCase("upload.filesAndRangesArriveUnchanged") { trial in
      let bytes = Payload.bytes(1 << 20)
      let file = try trial.file(bytes)
      try await trial.requireUpload(.file(file), gives: bytes)
      try await trial.requireUpload(.file(file, range: 7..<600_000), gives: bytes[7..<600_000])
      try await trial.requireUpload(.file(trial.file(Data())), gives: Data())
    },
    ConformanceCase("upload.streamOfKnownLengthArrivesUnchanged") { trial in
      try await trial.requireUpload(
        .stream(Payload.chunks("ab", "", "cde"), length: 5), gives: Data("abcde".utf8))
      try await trial.requireUpload(.stream(Payload.chunks(), length: 0), gives: Data())
    },
    ConformanceCase("upload.streamOfUnknownLengthArrivesUnchanged") { trial in
      let long = String(repeating: "0123456789", count: 30_000)
      let seen = try await trial.received(.post, body: .stream(Payload.chunks("ab", "", long, "c")))
      try require("the body", seen.text, is: "ab\(long)c")
      let empty = try await trial.received(.post, body: .stream(Payload.chunks()))
      try require("an empty stream's body", empty.text, is: "")
    },
    ConformanceCase("upload.partsArriveInOrder") { trial in
      let parts: [RawBody] = [
        RawBody("a"), .file(try trial.file(Data("bc".utf8))),
        .stream(Payload.chunks("d", "e"), length: 2), RawBody("f"),
      ]
      try await trial.requireUpload(RawBody(concatenating: parts), gives: Data("abcdef".utf8))
    },
    ConformanceCase("upload.unreadableFileFailsBeforeSending") { trial in
      let server = try trial.server()
      let file = try trial.file(Data(count: 10))
      let bodies: [(RawBody, String)] = [
        (.file(file.appendingPathExtension("missing")), ".missing"),
        (.file(file.deletingLastPathComponent()), "directory"),
        (.file(file, range: 5..<11), file.lastPathComponent),
      ]
      for (body, cause) in bodies {
        let error = try await requireFailure(.fileAccess, mentioning: cause) {
          try await trial.send(server.request(.put, body: body))
        }
        try require("mayHaveBeenSent", error.mayHaveBeenSent, is: false)
      }
      try require("the number of requests", server.requestCount, is: 0)
    },
    ConformanceCase("upload.streamOfTheWrongLengthFails") { trial in
      let server = try trial.server()
      for (length, cause) in [(Int64(5), "shorter"), (3, "longer"), (2, "longer"), (0, "longer")] {
        trial.trying("4 bytes declared as \(length)")
        let body = RawBody.stream(Payload.chunks("ab", "cd"), length: length)
        try await requireFailure(.bodyLengthMismatch, mentioning: cause) {
          try await trial.send(server.request(.put, body: body))
        }
      }
      try require(!server.requests.contains(where: \.isComplete), "the server got a whole request")
    },
    ConformanceCase("upload.producersErrorIsThrown") { trial in
      struct ProducerError: Error {}
      let server = try trial.server()
      let body = RawBody.stream(Payload.chunks("ab", throwing: ProducerError()))
      try await requireError(ProducerError.self) {
        try await trial.send(server.request(.post, body: body))
      }
      try require(!server.requests.contains(where: \.isComplete), "the server got a whole request")
    },
    ConformanceCase("upload.onlyReplayableStreamsAreSentTwice") { trial in
      let replayable = RawBody.replayableStream(length: 1) { Payload.chunks("a") }
      let oneShot = RawBody.stream(Payload.chunks("a"), length: 1)
      for body in [replayable, replayable, oneShot] {
        try await trial.requireUpload(body, gives: Data("a".utf8))
      }
      try await requireFailure(.bodyNotReplayable) { try await trial.received(.put, body: oneShot) }
    },
    ConformanceCase("upload.streamIsSentAsItIsProduced") { trial in
      let (started, proceed) = (LoopbackServer.Signal(), LoopbackServer.Signal())
      let server = try trial.server(keepsBodies: false) { _ in
        started.fire()
        try await proceed.waitWithoutLimit()
        return nil
      } handler: {
        .text("\($0.bodyLength)")
      }
      let flood = Flood()
      async let answer = trial.send(server.request(.put, body: flood.requestBody))
      try await trial.wait(for: started, "the request's head")
      try await flood.requireHeldBack()
      proceed.fire()
      try require("the bytes received", await answer.text, is: "\(Flood.length)")
    },
    ConformanceCase("upload.earlyAnswerIsDelivered") { trial in
      let server = try trial.server { _ in
        .text("too big", status: 413, headers: ["Connection": "close"])
      } handler: { _ in
        .close
      }
      let answer = try await trial.send(server.request(.post, body: RawBody(Data(count: 16 << 20))))
      try require("the answer", "\(answer.status) \(answer.text)", is: "413 too big")
    },
  ]
}

extension ConformanceTrial {
  fileprivate func requireUpload(_ body: RawBody, gives bytes: Data) async throws {
    trying("a body of \(bytes.count) bytes")
    let seen = try await received(.put, body: body)
    try require("Content-Length", seen.header("Content-Length"), is: "\(bytes.count)")
    try require(seen.body == bytes, "the server got other bytes")
  }
}
