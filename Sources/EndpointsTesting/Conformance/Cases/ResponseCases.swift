import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension ConformanceCase {
  static let responseCases: [ConformanceCase] = [
    ConformanceCase("response.anyStatusIsAResponse") { trial in
      for status in [200, 201, 206, 299, 400, 403, 404, 407, 417, 429, 500, 503, 599] {
        let answer = try await trial.answer(to: .text("why", status: status))
        try require("the answer", "\(answer.status) \(answer.text)", is: "\(status) why")
      }
    },
    ConformanceCase("response.bodiesArriveUnchanged") { trial in
      for count in [0, 1, 70_000, 3 << 20] {
        let bytes = Payload.bytes(count)
        let framings: [(String, LoopbackServer.Reply)] = [
          ("a length", .status(200, body: bytes)),
          (
            "chunks",
            [.chunkedHead(), .chunk(bytes.prefix(7)), .chunk(bytes.dropFirst(7)), .lastChunk()]
          ),
          ("an HTTP/1.0 close", [.raw("HTTP/1.0 200 OK\r\n\r\n"), .raw(bytes), .close]),
        ]
        for (framing, reply) in framings {
          trial.trying("\(count) bytes framed by \(framing)")
          let answer = try await trial.answer(to: reply)
          try require("the body", answer.body, is: bytes)
          try require("isTruncated", answer.isTruncated, is: false)
        }
      }
    },
    ConformanceCase("response.anySplitGivesTheSameResponse") { trial in
      let wire =
        "HTTP/1.1 200 OK\r\nX-A: b\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\né\r\n0\r\n\r\n"
      let bytes = wire.utf8.map {
        [.raw(Data([$0])), .delay(.milliseconds(1))] as LoopbackServer.Reply
      }
      let answer = try await trial.answer(to: LoopbackServer.Reply(bytes))
      try require("the answer", [answer.headers["X-A"], answer.text], is: ["b", "é"])
    },
    ConformanceCase("response.headersAreFoundInAnyCase") { trial in
      let headers = try await trial.answer(
        to: .status(200, headers: ["x-One": " a: b ", "X-Two": "1", "X-Two": "2", "X-Name": "Zoë"])
      ).headers
      try require(
        "the values", [headers["X-ONE"], headers["x-two"], headers["X-Name"]],
        is: ["a: b", "1, 2", "Zoë"])
    },
    ConformanceCase("response.headersKeepOrderCaseAndRepeats") { trial in
      let lines = [
        "x-z: 1", "Set-Cookie: a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "X-mIx: ",
        "Set-Cookie: b=2", "x-z: 0", "Content-Length: 0",
      ]
      let answer = try await trial.answer(
        to: .raw("HTTP/1.1 200 OK\r\n" + lines.joined(separator: "\r\n") + "\r\n\r\n"))
      try require("the headers", answer.headers.map { "\($0.name.name): \($0.value)" }, is: lines)
    },
    ConformanceCase("response.foldedLinesAreJoined") { trial in
      let answer = try await trial.answer(to: .text("ok", headers: ["X-A": "one\r\n two"]))
      try require("the value", answer.headers["X-A"], is: "one two")
    },
    ConformanceCase("response.looseSyntaxIsAccepted") { trial in
      let heads = [
        "HTTP/1.1 200 OK\r\nX-A: Zoë\r\nContent-Length: 2\r\n\r\n": "Zoë",
        "HTTP/1.1 200 OK\r\nX-A:b\r\nContent-Length:2\r\n\r\n": "b",
        "HTTP/1.1 200 OK\nX-A: b\nContent-Length: 2\n\n": "b",
        "HTTP/1.1 200\r\nX-A: b\r\nContent-Length: 2\r\n\r\n": "b",
      ]
      for (head, value) in heads {
        trial.trying(head.debugDescription)
        let latin1 = Data(head.unicodeScalars.map { UInt8($0.value) })
        let answer = try await trial.answer(to: [.raw(latin1), .raw("ok")])
        try require("the answer", [answer.headers["X-A"], answer.text], is: [value, "ok"])
      }
    },
    ConformanceCase("response.interimResponsesAreSkipped") { trial in
      let reply: LoopbackServer.Reply = [
        .head(100), .head(103, headers: ["Link": "</a>; rel=preload"]), .text("ok", status: 201),
      ]
      for streamed in [false, true] {
        let answer = try await trial.send(trial.server(reply).request(streamed: streamed))
        try require("the answer", "\(answer.status) \(answer.text)", is: "201 ok")
        try require("an interim response's header", answer.headers["Link"], is: nil)
      }
    },
    ConformanceCase("response.trailersAreSkipped") { trial in
      let answer = try await trial.answer(to: [
        .chunkedHead(), .chunk("ok"), .lastChunk(trailers: ["X-Late": "1"]),
      ])
      try require("the answer", [answer.text, answer.headers["X-Late"]], is: ["ok", nil])
    },
    ConformanceCase("response.bodilessResponsesDoNotWait") { trial in
      for (method, status) in [(RequestMethod.head, 200), (.get, 204), (.get, 304)] {
        for streamed in [false, true] {
          trial.trying("\(status) to \(method)")
          // The length is over the limit on bodies, which must not matter when none follows.
          let server = try trial.server(.head(status, headers: ["Content-Length": "99999999999"]))
          let answer = try await trial.send(server.request(method, streamed: streamed))
          try require("the answer", "\(answer.status) \(answer.text)", is: "\(status) ")
        }
      }
    },
    ConformanceCase("response.closeInsideHeadersFails") { trial in
      for start in ["HTTP/1.1 2", "HTTP/1.1 200 OK\r\nX-A: b", "HTTP/1.1 200 OK\r\nX-A: b\r\n"] {
        try await trial.requireTransportError(from: [.raw(start), .close], start.debugDescription)
      }
    },
    ConformanceCase("response.closeInsideTheBodyFails") { trial in
      let starts: [(String, LoopbackServer.Reply)] = [
        ("no response", []), ("only an interim response", .head(100)),
        ("no body", .head(headers: ["Content-Length": "9"])),
        ("half a body", [.head(headers: ["Content-Length": "9"]), .raw("half")]),
        ("half a chunk", [.chunkedHead(), .raw("9\r\nhalf")]),
        ("no last chunk", [.chunkedHead(), .chunk("half")]),
      ]
      for (name, start) in starts {
        try await trial.requireTransportError(from: [start, .close], "\(name) and a close")
        try await trial.requireTransportError(from: [start, .reset], "\(name) and a reset")
      }
    },
    ConformanceCase("response.brokenFramingFails") { trial in
      let replies: [(String, LoopbackServer.Reply)] = [
        ("two lengths", .text("abcde", headers: ["Content-Length": "5", "Content-Length": "3"])),
        ("a list of lengths", .text("abcde", headers: ["Content-Length": "3, 5"])),
        ("a negative length", .text("abcde", headers: ["Content-Length": "-5"])),
        ("a bad chunk size", [.chunkedHead(), .raw("xyz\r\nabc\r\n0\r\n\r\n")]),
        ("another protocol", .raw("SSH-2.0-Server\r\n\r\n")),
      ]
      for (name, reply) in replies {
        try await trial.requireTransportError(from: [reply, .close], name)
      }
    },
    ConformanceCase("response.failuresHaveTheirOwnKinds") { trial in
      let replies: [(TransportError.Kind, LoopbackServer.Reply)] = [
        (.connectionLost, []),
        (.connectionLost, [.head(headers: ["Content-Length": "9"]), .raw("half")]),
        (.invalidResponse, .text("this is not gzip", headers: ["Content-Encoding": "gzip"])),
        (.invalidResponse, [.chunkedHead(), .raw("xyz\r\n")]),
        (.invalidResponse, .raw("SSH-2.0-Server\r\n\r\n")),
      ]
      for (kind, reply) in replies {
        try await requireFailure(kind) { try await trial.answer(to: [reply, .close]) }
      }
    },
  ]
}

extension ConformanceTrial {
  /// Requires that `reply` fails a buffered call and a streamed one.
  func requireTransportError(from reply: Reply, _ input: String) async throws {
    let server = try server(reply)
    for streamed in [false, true] {
      trying(input + (streamed ? ", streamed" : ""))
      let error = try await requireError(TransportError.self) {
        try await send(server.request(streamed: streamed))
      }
      try require("mayHaveBeenSent", error.mayHaveBeenSent, is: true)
    }
  }
}
