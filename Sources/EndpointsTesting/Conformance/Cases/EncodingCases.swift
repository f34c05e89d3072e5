import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension ConformanceCase {
  static let encodingCases: [ConformanceCase] = [
    decoding("gzip", Payload.gzip, name: "encoding.gzipIsDecoded"),
    decoding("deflate", Payload.deflate, name: "encoding.deflateIsDecoded"),
    decoding("br", Payload.brotli, name: "encoding.brotliIsDecoded"),
    decoding("zstd", Payload.zstd, name: "encoding.zstdIsDecoded"),
    ConformanceCase("encoding.corruptDataFails") { trial in
      var corrupt = Payload.gzip
      corrupt[20] ^= 0xFF
      for (name, body) in [("a flipped byte", corrupt), ("plain text", Data(Payload.text.utf8))] {
        try await trial.requireTransportError(
          from: .status(200, headers: ["Content-Encoding": "gzip"], body: body), name)
      }
    },
    ConformanceCase("encoding.streamsAndRangesAskForNone") { trial in
      let requests = [
        try await trial.received { $0.streamsResponse = true },
        try await trial.received(headers: ["Range": "bytes=1-"]),
        try await trial.received { $0.options.decompression = false },
      ]
      try require(
        "Accept-Encoding", requests.flatMap { $0.headerValues("Accept-Encoding") },
        is: ["identity", "identity", "identity"])
    },
    ConformanceCase("encoding.decodingCanBeTurnedOff") { trial in
      let answer = try await trial.answer(
        to: .status(200, headers: ["Content-Encoding": "gzip"], body: Payload.gzip),
        options: RequestOptions(decompression: false))
      try require("the body", answer.body, is: Payload.gzip)
    },
  ]

  private static func decoding(_ coding: String, _ bytes: Data, name: String) -> ConformanceCase {
    ConformanceCase(name) { trial in
      let server = try trial.server(
        .status(200, headers: ["Content-Encoding": coding], body: bytes))
      for streamed in [false, true] {
        let answer = try await trial.send(server.request(streamed: streamed))
        try require("the body", answer.text, is: Payload.text)
      }
      let offer = server.requests.first?.header("Accept-Encoding") ?? ""
      try require(offer.contains(coding), "Accept-Encoding was \"\(offer)\", without \(coding)")
    }
  }
}
